/* Softmax of each row, in place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
softmax (float *x, size_t rows, size_t cols)
{
#pragma omp parallel for
  for (size_t r = 0; r < rows; r++)
    {
      float *row = x + r * cols;
      float top = row[0];
      for (size_t i = 1; i < cols; i++)
        if (row[i] > top)
          top = row[i];
      float total = 0;
      for (size_t i = 0; i < cols; i++)
        {
          row[i] = expf (row[i] - top);
          total += row[i];
        }
      for (size_t i = 0; i < cols; i++)
        row[i] /= total;
    }
}

void
benchmark (void)
{
  size_t rows = bench_size (2000), cols = bench_size (1000);
  float *x = IN_OUT (float, rows * cols, -5, 5);
  while (bench_repeat ())
    softmax (x, rows, cols);
}
