/* A linear layer with a bias, and then GELU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
layer (int rows, int ins, int outs, float *y, const float *x, const float *w,
       const float *bias)
{
  for (int r = 0; r < rows; r++)
    for (int o = 0; o < outs; o++)
      {
        float sum = bias[o];
        for (int i = 0; i < ins; i++)
          sum += x[r * ins + i] * w[o * ins + i];
        y[r * outs + o] = sum;
      }
  for (int i = 0; i < rows * outs; i++)
    {
      float v = y[i];
      y[i] = .5f * v * (1 + tanhf (.7978846f * (v + .044715f * v * v * v)));
    }
}

void
benchmark (void)
{
  int rows = bench_size (256), ins = bench_size (768),
      outs = bench_size (3072);
  TENSOR (float32, x, -1, 1, rows, ins);
  TENSOR (float32, w, -.1, .1, outs, ins);
  TENSOR (float32, bias, -1, 1, outs);
  RESULT (float32, rows, outs);
  while (bench_repeat ())
    layer (rows, ins, outs, out, x, w, bias);
}
