/* Sums that are written in an order that suits no machine.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report back threads {plan~tiles of.*tiles of} } */
KERNEL void
back (int n, float *dw, float *dx, float *db, const float *g, const float *x)
{
  for (int b = 0; b < n; b++)
    for (int o = 0; o < n; o++)
      {
        float slope = g[b * n + o] * (1 - x[o]);
        db[o] += slope;
        for (int i = 0; i < n; i++)
          {
            dw[o * n + i] += slope * x[b * n + i];
            dx[b * n + i] += slope * x[o * n + i];
          }
      }
}

/* One sum decides about the other, so they stay together.  */
/* { dg-report tangled cpu {plan!~tiles of} } */
KERNEL void
tangled (int n, float *dw, float *dx, const float *g, const float *x)
{
  for (int b = 0; b < n; b++)
    for (int o = 0; o < n; o++)
      for (int i = 0; i < n; i++)
        {
          dw[o * n + i] += g[b * n + o] * x[b * n + i];
          if (dw[o * n + i] > 0)
            dx[b * n + i] += g[b * n + o] * x[o * n + i];
        }
}

/* { dg-report convolve threads vectors reason==null } */
KERNEL void
convolve (int n, int m, float *y, const float *x, const float *h)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i + j] += x[i] * h[j];
}

/* { dg-report correlate threads vectors {plan~^line 51} } */
KERNEL void
correlate (int n, int m, float *y, const float *x, const float *h)
{
  for (int i = 1; i < n; i++)
    for (int j = 2; j < m; j++)
      y[i - j + m] += x[i] * h[j];
}

/* { dg-report feed_back reason==dependence } */
KERNEL void
feed_back (int n, int m, float *y, const float *h)
{
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      y[i + j] += y[i + j - 1] * h[j] / 8;
}

/* The best of all the splits does not wait for the neighbour's cell.  */
/* { dg-report intervals vectors {plan~^line 71} plan!~serial } */
KERNEL void
intervals (int n, int best[n][n])
{
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      {
        best[i][j] += best[i][j - 1] % 5;
        for (int k = i + 1; k < j; k++)
          {
            int split = best[i][k] + best[k + 1][j];
            best[i][j] = split > best[i][j] ? split : best[i][j];
          }
      }
}

/* Here each split reads what has just been stored.  */
/* { dg-report steered_splits cpu } */
KERNEL void
steered_splits (int n, unsigned total[n][n])
{
  for (int i = n - 2; i >= 0; i--)
    for (int j = i + 1; j < n; j++)
      {
        total[i][j] += total[i][j - 1];
        total[i + 1][j] ^= total[i][j];
        for (int k = i; k < j; k++)
          total[i][j] += total[i][k] * total[k + 1][j];
      }
}

int
main (void)
{
  enum
  {
    N = 75,
    CELLS = N * N
  };
  float *g = TEST_ARRAY (float, CELLS, -1, 1);
  float *x = TEST_ARRAY (float, CELLS, -1, 1);
  float *dw = TEST_ZEROS (float, CELLS), *dx = TEST_ZEROS (float, CELLS);
  float *db = TEST_ZEROS (float, N);
  back (N, dw, dx, db, g, x);
  tangled (N, dw, dx, g, x);
  TEST_PRINT (dw, CELLS);
  TEST_PRINT (dx, CELLS);
  TEST_PRINT (db, N);

  void *table = TEST_ARRAY (int, 4 * CELLS, -9, 9);
  intervals (2 * N, table);
  TEST_PRINT ((int *)table, 4 * CELLS);
  steered_splits (2 * N, table);
  TEST_PRINT ((int *)table, 4 * CELLS);

  for (int m = 41; m < 300; m += 200)
    {
      float *y = TEST_ZEROS (float, 150 + m - 1);
      const float *h = TEST_ARRAY (float, m, -1, 1);
      convolve (150, m, y, x + CELLS - 150, h);
      correlate (150, m, y, x + CELLS - 150, h);
      feed_back (150, m, y, h);
      TEST_PRINT (y, 150 + m - 1);
    }
}
