/* Loops whose accesses a GPU makes in another order than the source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* { dg-report transpose cuda {plan~vector accesses} } */
__attribute__ ((davit_kernel, davit_dynamic (1, 2, 3, 4))) void
transpose (int m, int n, float *out, const float *in)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[j * m + i] = in[i * n + j];
}

/* Loads may pass the stores of earlier iterations, but not those that they
   read.  */
/* { dg-report sweep cuda } */
KERNEL void
sweep (int m, int n, int lag, double a[m][n])
{
  for (int i = 0; i < m; i++)
    for (int j = 3; j < n - 1; j++)
      a[i][j] += a[i][j - 3] / 2 - a[i][j + 1] / 4 + a[i][lag];
  for (int j = 0; j < n; j++)
    for (int i = m - 2; i >= 0; i--)
      a[i][j] -= a[i + 1][j] / 3;
}

/* { dg-report diagonals cuda plan~wavefront } */
KERNEL void
diagonals (int m, int n, int a[m][n])
{
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n - 1; j++)
      a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] * 3 + a[i][j + 1]) % 1009;
}

/* { dg-report look_up cuda } */
KERNEL void
look_up (int n, char *out, const unsigned char *x, const char *table)
{
  for (int i = 0; i < n; i++)
    out[i] = table[x[i] >> 6];
}

int
main (void)
{
  enum
  {
    M = 72,
    N = 140,
    COUNT = M * N
  };
  float *in = TEST_ARRAY (float, COUNT, -1, 1),
                          *out = TEST_ZEROS (float, COUNT);
  for (int less = 0; less < 2; less++)
    {
      transpose (M - less, N, out, in);
      TEST_PRINT (out, COUNT);
    }
  double *a = TEST_ARRAY (double, COUNT, -1, 1);
  sweep (M, N, 50, (void *)a);
  TEST_PRINT (a, COUNT);
  int *numbers = TEST_ARRAY (int, COUNT, 0, 999);
  diagonals (M, N, (void *)numbers);
  TEST_PRINT (numbers, COUNT);
  look_up (COUNT, (char *)out, (unsigned char *)in,
           TEST_ARRAY (char, 4, 1, 99));
  TEST_PRINT (out, COUNT);
}
