/* The largest of each square.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
pool (int channels, int side, int window, float *y, const float *x)
{
  int wide = side * window;
  for (int i = 0; i < channels; i++)
    for (int row = 0; row < side; row++)
      for (int column = 0; column < side; column++)
        {
          float most = -1e30f;
          for (int r = 0; r < window; r++)
            for (int c = 0; c < window; c++)
              {
                float v = x[(i * wide + row * window + r) * wide
                            + column * window + c];
                most = v > most ? v : most;
              }
          y[(i * side + row) * side + column] = most;
        }
}

void
benchmark (void)
{
  int channels = bench_size (128), side = bench_size (56);
  TENSOR (float32, x, -1, 1, channels, 2 * side, 2 * side);
  RESULT (float32, channels, side, side);
  while (bench_repeat ())
    pool (channels, side, bench_value (2), out, x);
}
