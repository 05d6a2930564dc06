/* Nests whose loops all carry dependences, as written.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report cheapest_path threads plan~wavefront } */
KERNEL void
cheapest_path (int m, int n, int cost[m][n])
{
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++)
      cost[i][j]
          += cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] : cost[i][j - 1];
}

/* It looks up and to the right, so the rows must be skewed.  */
/* { dg-report relax threads plan~wavefront } */
KERNEL void
relax (int m, int n, double *u)
{
  for (int i = 1; i < m - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = (u[(i - 1) * n + j + 1] + u[i * n + j - 1]
                      + u[(i + 1) * n + j - 1])
                     / 3;
}

/* { dg-report substitute vectors } */
KERNEL void
substitute (int n, double *x, double lower[n][n])
{
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < i; j++)
        x[i] -= lower[i][j] * x[j];
      x[i] /= 1 + lower[i][i];
    }
}

/* { dg-report down_columns threads vectors plan~stripes } */
KERNEL void
down_columns (int m, int n, double *u)
{
  for (int i = 1; i < m; i++)
    for (int j = 0; j < n; j++)
      u[i * n + j] += u[(i - 1) * n + j];
}

/* The rows are summed side by side, and their sums in order.  */
/* { dg-report total threads vectors } */
KERNEL double
total (int m, int n, const double *u)
{
  double all = 0;
  for (int i = 0; i < m; i++)
    {
      double row = 0;
      for (int j = 0; j < n; j++)
        row += u[i * n + j];
      all += row * row;
    }
  return all;
}

/* One sweep goes row by row, and the other straight through.  */
/* { dg-report two_views threads vectors reason==null } */
KERNEL void
two_views (int steps, int m, int n, double *u, double *v)
{
  for (int step = 0; step < steps; step++)
    {
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[i * n + j] = u[(i - 1) * n + j] - u[(i + 1) * n + j + 1];
      for (int k = 0; k < m * n; k++)
        u[k] += v[k] / 8;
    }
}

/* Each element is read before the next iteration writes it.  */
/* { dg-report shift_down vectors serial reason==dependence } */
KERNEL void
shift_down (int n, double *u)
{
  for (int i = 0; i < n - 1; i++)
    u[i] = u[i + 1] * 0.75;
}

/* Lanes walk along rows of their own, forwards and back.  */
/* { dg-report filter_rows threads vectors } */
KERNEL void
filter_rows (int m, int n, float *y, double *u)
{
  for (int i = 0; i < m; i++)
    {
      for (int j = 2; j < n - 1; j++)
        y[i * n + j]
            = y[i * n + j - 2] / 4 + y[i * n + j - 1] / 2 + y[i * n + j + 1];
      for (int j = n - 2; j >= 0; j--)
        u[i * n + j] += u[i * n + j + 1] / 2;
    }
}

int
main (void)
{
  enum
  {
    M = 131,
    N = 150,
    CELLS = M * N
  };
  int *cost = TEST_ARRAY (int, CELLS, 0, 100);
  double *u = TEST_ARRAY (double, CELLS, 0, 0.1),
                          *x = TEST_ARRAY (double, M, -1, 1);
  cheapest_path (M, N, (void *)cost);
  TEST_PRINT (cost, CELLS);
  relax (M, N, u);
  substitute (M, x, (void *)u);
  TEST_PRINT (x, M);
  down_columns (M, N, u);
  shift_down (CELLS, u);
  two_views (9, M, N, u, TEST_ZEROS (double, CELLS));
  float *y = TEST_ARRAY (float, CELLS, -1, 1);
  filter_rows (M, N, y, u);
  TEST_PRINT (y, CELLS);
  TEST_PRINT (u, CELLS);
  printf ("%a\n", total (M, N, u));
}
