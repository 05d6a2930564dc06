/* The game of life on a torus.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
life (char *next, const char *cells, int rows, int cols)
{
#pragma omp parallel for
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++)
      {
        int alive = 0;
        for (int dr = -1; dr <= 1; dr++)
          for (int dc = -1; dc <= 1; dc++)
            if (dr != 0 || dc != 0)
              alive += cells[(r + dr + rows) % rows * cols
                             + (c + dc + cols) % cols];
        next[r * cols + c] = alive == 3 || (alive == 2 && cells[r * cols + c]);
      }
}

void
benchmark (void)
{
  int rows = bench_size (1400), cols = bench_size (1500);
  char *cells = INPUT (char, rows * cols, 0, 1.5);
  char *next = OUTPUT (char, rows * cols);
  while (bench_repeat ())
    life (next, cells, rows, cols);
}
