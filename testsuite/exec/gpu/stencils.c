/* Stencils whose tiles go through several time steps in one launch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include <davit.h>

#include "test.h"

/* { dg-report swapping cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("steps")
void
swapping (int steps, int m, int n, double *now, double *next)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          next[i * n + j] = (now[(i - 1) * n + j] + now[(i + 1) * n + j]
                             + now[i * n + j - 1] + now[i * n + j + 1])
                            / 4;
      double *old = now;
      now = next;
      next = old;
    }
}

/* It leans one way, reads corners, and has edges of two kinds.  */
/* { dg-report leaning cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("steps")
void
leaning (int steps, int m, int n, float u[m][n], float v[m][n],
         const float *source, const float k[m][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 2; i < m; i++)
        for (int j = 1; j < n - 1; j++)
          v[i][j]
              = k[i][j] * (u[i - 2][j + 1] - u[i - 1][j - 1]) + u[i][j] / 2;
      for (int i = 2; i < m; i++)
        for (int j = 1; j < n - 1; j++)
          u[i][j] = v[i][j];
      for (int i = 0; i < m; i++)
        {
          u[i][0] = u[i][1];
          u[i][n - 1] = u[i][n - 2];
        }
      for (int j = 0; j < n; j++)
        u[0][j] = source[t];
      u[m / 2][n / 2] += 1;
    }
}

/* { dg-report rotating cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("steps")
void
rotating (int steps, int m, int n, float **before, float **now, float **after)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          after[i][j]
              = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1])
                    / 2
                - before[i][j];
      float **spare = before;
      before = now;
      now = after;
      after = spare;
    }
}

/* Some cells are stored only now and then, and some steps skip a pass.  */
/* { dg-report spreading cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("steps")
void
spreading (int steps, int m, int n, unsigned char cell[m][n], short seen[m][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++)
          if (cell[i - 1][j] + cell[i][j + 1] + cell[i + 1][j - 1] > 500)
            seen[i][j] = (short)(t + i - j);
      if (t % 3 != 1)
        for (int i = 1; i < m - 1; i++)
          for (int j = 1; j < n - 1; j++)
            if (seen[i][j - 1] & 1)
              cell[i][j] += (unsigned char)seen[i + 1][j];
    }
}

/* { dg-report line cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("first", "last")
void
line (long first, long last, long n, double *e, float *h)
{
  for (long t = first; t < last; t++)
    {
      for (long i = 0; i < n - 2; i++)
        h[i] += (float)(e[i + 2] - e[i]) / 4;
      e[0] = e[1];
      for (long i = 1; i < n - 2; i++)
        e[i] += (h[i] - h[i - 1]) / 2;
      e[n / 3] += (double)t;
    }
}

/* { dg-report clamping cuda {plan~tiles for \d+ time steps} } */
KERNEL
DAVIT_DYNAMIC ("steps")
void
clamping (int steps, int m, int n, float *a, float *b)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
          {
            int up = i > 0 ? i - 1 : 0, right = j + 2 < n ? j + 2 : n - 1;
            float left = j > 0 ? a[i * n + j - 1] : 1;
            b[i * n + j] = (a[up * n + right] - a[i * n + right] + left) / 2;
          }
      for (int k = 0; k < m * n; k++)
        a[k] = b[k];
    }
}

/* A stale value in a tile's margin could lead this one out of its table.  */
/* { dg-report looking_up cuda {plan!~time steps} } */
KERNEL void
looking_up (int steps, int n, int *restrict a, int *restrict b,
            const int *restrict table)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        b[i] = table[(a[i - 1] + a[i + 1]) & 63];
      for (int i = 1; i < n - 1; i++)
        a[i] = b[i];
    }
}

/* { dg-report wrapping cuda {plan!~time steps} } */
KERNEL void
wrapping (int steps, int n, int *a, int *b)
{
  for (int t = 0; t < steps; t++)
    {
      a[0] = a[n - 2];
      for (int i = 1; i < n - 1; i++)
        b[i] = a[i - 1] ^ a[i + 1];
      for (int i = 1; i < n - 1; i++)
        a[i] = b[i];
    }
}

static float **
new_rows (int m, int n)
{
  float **rows = TEST_ZEROS (float *, m);
  float *all = TEST_ARRAY (float, m * (n + 3), -1, 1);
  for (int i = 0; i < m; i++)
    rows[i] = all + (m - 1 - i) * (n + 3);
  return rows;
}

static void
try_grid (int steps, int m, int n)
{
  int cells = m * n;
  double *a = TEST_ARRAY (double, cells, -1, 1),
                          *b = TEST_ARRAY (double, cells, -1, 1);
  swapping (steps, m, n, a, b);
  TEST_PRINT (a, cells);
  TEST_PRINT (b, cells);

  float *u = TEST_ARRAY (float, cells, -1, 1),
                         *v = TEST_ARRAY (float, cells, -1, 1);
  leaning (steps, m, n, (void *)u, (void *)v,
           TEST_ARRAY (float, steps, -1, 1),
                       (void *)TEST_ARRAY (float, cells, 0, 1));
  TEST_PRINT (u, cells);
  TEST_PRINT (v, cells);

  clamping (steps, m, n, u, v);
  TEST_PRINT (u, cells);
  TEST_PRINT (v, cells);

  float **waves[] = { new_rows (m, n), new_rows (m, n), new_rows (m, n) };
  rotating (steps, m, n, waves[0], waves[1], waves[2]);
  for (int i = 0; i < 3; i++)
    TEST_PRINT (waves[i][m - 1], m * (n + 3));

  unsigned char *cell = TEST_ARRAY (unsigned char, cells, 0, 256);
  short *seen = TEST_ARRAY (short, cells, 0, 100);
  spreading (steps, m, n, (void *)cell, (void *)seen);
  TEST_PRINT (cell, cells);
  TEST_PRINT (seen, cells);

  line (-3, steps - 3, cells / 3, a, u);
  TEST_PRINT (a, cells);
  TEST_PRINT (u, cells);
}

int
main (void)
{
  try_grid (37, 135, 110);
  try_grid (40, 34, 50);
  for (int steps = 1; steps < 9; steps++)
    try_grid (steps, 35, 67);

  int *a = TEST_ARRAY (int, 500, 0, 64), *b = TEST_ZEROS (int, 500);
  looking_up (40, 500, a, b, TEST_ARRAY (int, 64, 0, 64));
  wrapping (40, 500, a, b);
  TEST_PRINT (a, 500);
}
