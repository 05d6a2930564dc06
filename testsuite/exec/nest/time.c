/* Time loops are tiled with their sweeps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report swapped threads vectors {plan~tiles in time} } */
KERNEL double *
swapped (int steps, int n, double *u, double *v)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 2; i < n - 2; i++)
        for (int j = 0; j < n; j++)
          v[i * n + j] = (u[(i - 2) * n + j] + u[(i + 1) * n + j]) / 2;
      double *old = u;
      u = v;
      v = old;
    }
  return u;
}

/* { dg-report driven threads vectors {plan~tiles in time} } */
KERNEL void
driven (int steps, int n, double e[n][n], double h[n][n], const double *source)
{
  for (int t = 0; t < steps; t++)
    {
      for (int j = 0; j < n; j++)
        e[0][j] = source[t];
      for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
          e[i][j] -= (h[i][j] - h[i - 1][j]) / 2;
      for (int i = 0; i < n - 1; i++)
        for (int j = 0; j < n; j++)
          h[i][j] -= (e[i + 1][j] - e[i][j]) / 2;
    }
}

/* { dg-report line threads vectors {plan~tiles in time} } */
KERNEL void
line (int steps, int n, double *u, double *v)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        v[i] = (u[i - 1] + u[i] + u[i + 1]) / 3;
      for (int i = 1; i < n - 1; i++)
        u[i] = v[i];
    }
}

/* The first row needs the last.  */
/* { dg-report mirrored threads vectors {plan!~tiles in time} } */
KERNEL void
mirrored (int steps, int n, double u[n][n], double v[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          v[i][j] = u[n - 1 - i][j] / 2 + u[i][j];
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          u[i][j] = v[i][j];
    }
}

int
main (void)
{
  enum
  {
    N = 101,
    CELLS = N * N,
    STEPS = 37
  };
  double *u = TEST_ARRAY (double, CELLS, -1, 1),
                          *v = TEST_ARRAY (double, CELLS, -1, 1);
  TEST_PRINT (swapped (STEPS, N, u, v), CELLS);
  driven (STEPS, N, (void *)u, (void *)v, TEST_ARRAY (double, STEPS, -1, 1));
  line (STEPS, CELLS, u, v);
  mirrored (STEPS, N, (void *)u, (void *)v);
  TEST_PRINT (u, CELLS);
  TEST_PRINT (v, CELLS);
}
