/* The softmax of each row, relaxed so that expf may run on the GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

RELAXED_KERNEL void
fastsoftmax (int rows, int cols, float *out, const float *in)
{
  for (int r = 0; r < rows; r++)
    {
      const float *row = in + r * cols;
      float top = -INFINITY, total = 0;
      for (int i = 0; i < cols; i++)
        top = row[i] > top ? row[i] : top;
      for (int i = 0; i < cols; i++)
        total += expf (row[i] - top);
      for (int i = 0; i < cols; i++)
        out[r * cols + i] = expf (row[i] - top) / total;
    }
}

void
benchmark (void)
{
  int rows = bench_size (32768), cols = bench_size (4096);
  float *in = INPUT (float, rows * cols, -5, 5);
  float *out = OUTPUT (float, rows * cols);
  while (bench_repeat ())
    fastsoftmax (rows, cols, out, in);
}
