/* Contractions in tiles, at sizes that leave parts of tiles and of slabs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* { dg-report product cuda {plan~tiles in shared memory, vector} } */
__attribute__ ((davit_kernel, davit_dynamic (1, 2, 3, 4, 5, 6))) void
product (int m, int n, int p, float *c, const float *a, const float *b)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = c[i * n + j];
        for (int k = 0; k < p; k++)
          sum += a[i * p + k] * b[k * n + j];
        c[i * n + j] = sum > 0 ? sum : sum / 8;
      }
}

/* Row 0 has no element, and `a' has no such row.  */
/* { dg-report below_diagonal cuda plan~tiles } */
KERNEL void
below_diagonal (int n, int m, double c[n][n], double a[n][m], double b[m][n])
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      for (int k = 0; k < m; k++)
        c[i][j] += a[n - 1 - i][k] * b[k][j];
}

/* { dg-report above_diagonal cuda plan~tiles } */
KERNEL void
above_diagonal (int n, int m, float c[n][n], float a[m][n], const float *w)
{
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++)
      for (int k = 3; k < m; k++)
        c[i][j] += w[k] * a[k][i] * a[k][j];
}

/* { dg-report nearest_bytes cuda plan~tiles } */
KERNEL void
nearest_bytes (int batch, int n, int m, int *out, const signed char *a,
               const short *b)
{
  for (int l = 0; l < batch; l++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        {
          int least = 1 << 30, where = -1;
          for (int k = 0; k < m; k++)
            if (a[(l * n + i) * m + k] + b[j * m + k] < least)
              least = a[(l * n + i) * m + k] + b[j * m + k], where = k;
          out[(l * n + i) * n + j] = least * 64 + where;
        }
}

/* { dg-report through_rows cuda plan~tiles } */
KERNEL void
through_rows (int n, float **c, float **a, float **b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i][k] * b[k][j];
        c[i][j] = sum;
      }
}

static float **
rows_of (int n, float *data)
{
  float **rows = TEST_ZEROS (float *, n);
  for (long i = 0; i < n; i++)
    rows[i] = data + (n - 1 - i) * n;
  return rows;
}

int
main (void)
{
  /* The last two have enough tiles for large ones.  */
  static const long sizes[][3] = { { 68, 72, 36 },
                                   { 65, 35, 49 },
                                   { 40, 40, 7 },
                                   { 36, 15364, 20 },
                                   { 15361, 33, 17 } };
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++)
    {
      long m = sizes[i][0], n = sizes[i][1], p = sizes[i][2];
      float *c = TEST_ARRAY (float, m * n, -1, 1);
      float *a = TEST_ARRAY (float, m * p, -1, 1);
      product ((int)m, (int)n, (int)p, c, a, TEST_ARRAY (float, p * n, -1, 1));
      TEST_PRINT (c, m * n);
    }

  enum
  {
    N = 134,
    M = 38
  };
  double *lower = TEST_ARRAY (double, N * N, -1, 1);
  double *right = TEST_ARRAY (double, M * N, -1, 1);
  below_diagonal (N, M, (void *)lower,
                  (void *)TEST_ARRAY (double, (N - 1) * M, -1, 1),
                                      (void *)right);
  TEST_PRINT (lower, N * N);
  float *upper = TEST_ARRAY (float, N * N, -1, 1),
                             *x = TEST_ARRAY (float, N * N, -1, 1);
  above_diagonal (N, M, (void *)upper, (void *)x, TEST_ARRAY (float, M, 0, 1));
  TEST_PRINT (upper, N * N);

  int *out = TEST_ZEROS (int, 2 * 70 * 70);
  signed char *bytes = TEST_ARRAY (signed char, 2 * 70 * 48, -9, 9);
  nearest_bytes (2, 70, 48, out, bytes, TEST_ARRAY (short, 70 * 48, -9, 9));
  TEST_PRINT (out, 2 * 70 * 70);
  through_rows (67, rows_of (67, upper), rows_of (67, x),
                rows_of (67, x + 99));
  TEST_PRINT (upper, N * N);
}
