/* The wave equation on grids of row pointers, rotated at each step.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
wave (float **before, float **now, float **after, int n, int steps, float c2)
{
  while (steps-- > 0)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          after[i][j] = 2 * now[i][j] - before[i][j]
                        + c2
                              * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1]
                                 + now[i][j + 1] - 4 * now[i][j]);
      float **spare = before;
      before = now;
      now = after;
      after = spare;
    }
}

static float **
new_grid (int n)
{
  float **rows = bench_allocate (n * sizeof *rows);
  for (int i = 0; i < n; i++)
    rows[i] = IN_OUT (float, n, -1, 1);
  return rows;
}

void
benchmark (void)
{
  int n = bench_size (800);
  float **before = new_grid (n), **now = new_grid (n), **after = new_grid (n);
  while (bench_repeat ())
    wave (before, now, after, n, bench_value (100), 0.2f);
}
