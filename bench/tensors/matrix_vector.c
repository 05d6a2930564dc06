/* A linear layer on one row.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
layer (int ins, int outs, float *y, const float *x, const float *w)
{
  for (int o = 0; o < outs; o++)
    {
      float sum = 0;
      for (int i = 0; i < ins; i++)
        sum += w[o * ins + i] * x[i];
      y[o] = sum;
    }
}

void
benchmark (void)
{
  int ins = bench_size (2048), outs = bench_size (2048);
  TENSOR (float32, x, -1, 1, ins);
  TENSOR (float32, w, -1, 1, outs, ins);
  RESULT (float32, outs);
  while (bench_repeat ())
    layer (ins, outs, out, x, w);
}
