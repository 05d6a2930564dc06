/* Tables of rows that are also reached at their edges, or through clamps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  M = 60,
  N = 70
};

/* { dg-report insulated threads vectors } */
KERNEL void
insulated (int steps, int m, int n, double **u, double **v)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i][j]
              = (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) / 4;
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          u[i][j] = v[i][j];
      for (int j = 0; j < n; j++)
        {
          u[0][j] = u[1][j];
          u[m - 1][j] = u[m - 2][j];
        }
      u[m / 2][n / 2] += t;
    }
}

/* { dg-report clamped threads vectors } */
KERNEL void
clamped (int m, int n, double **out, double **in)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      out[i][j] = in[i > 0 ? i - 1 : i][j] - in[i + 1 >= m ? m - 1 : i + 1][j];
}

/* { dg-report totalled cpu threads vectors } */
KERNEL void
totalled (int m, int n, double **a)
{
  for (int j = 0; j < n; j++)
    {
      a[m - 1][j] = 0;
      for (int i = 0; i < m - 1; i++)
        a[m - 1][j] += a[i][j];
    }
}

static double **
rows_of (double *cells)
{
  double **rows = TEST_ZEROS (double *, M);
  for (long i = 0; i < M; i++)
    rows[i] = cells + i * 7 % M * N;
  return rows;
}

int
main (void)
{
  double *u = TEST_ARRAY (double, M *N, -1, 1), *v = TEST_ZEROS (double, M *N);
  insulated (40, M, N, rows_of (u), rows_of (v));
  TEST_PRINT (u, M * N);
  clamped (M, N, rows_of (v), rows_of (u));
  totalled (M, N, rows_of (v));
  TEST_PRINT (v, M * N);
}
