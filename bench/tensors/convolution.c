/* A padded 3×3 convolution.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
convolve (int ins, int outs, int side, float *y, const float *x,
          const float *w)
{
  for (int o = 0; o < outs; o++)
    for (int row = 0; row < side; row++)
      for (int column = 0; column < side; column++)
        {
          float sum = 0;
          for (int i = 0; i < ins; i++)
            for (int down = 0; down < 3; down++)
              for (int across = 0; across < 3; across++)
                {
                  int r = row + down - 1, c = column + across - 1;
                  if (r >= 0 && r < side && c >= 0 && c < side)
                    sum += x[(i * side + r) * side + c]
                           * w[((o * ins + i) * 3 + down) * 3 + across];
                }
          y[(o * side + row) * side + column] = sum;
        }
}

void
benchmark (void)
{
  int ins = bench_size (64), outs = bench_size (128), side = bench_size (56);
  TENSOR (float32, x, -1, 1, ins, side, side);
  TENSOR (float32, w, -1, 1, outs, ins, 3, 3);
  RESULT (float32, outs, side, side);
  while (bench_repeat ())
    convolve (ins, outs, side, out, x, w);
}
