/* The transpose of a matrix.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
transpose (int rows, int cols, float *out, const float *in)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[j * rows + i] = in[i * cols + j];
}

void
benchmark (void)
{
  int rows = bench_size (8192), cols = bench_size (16384);
  float *in = INPUT (float, rows * cols, -1, 1);
  float *out = OUTPUT (float, rows * cols);
  while (bench_repeat ())
    transpose (rows, cols, out, in);
}
