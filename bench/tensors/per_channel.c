/* A padded 3×3 convolution of each channel by itself.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
convolve (int channels, int side, float *y, const float *x, const float *w)
{
  for (int i = 0; i < channels; i++)
    for (int row = 0; row < side; row++)
      for (int column = 0; column < side; column++)
        {
          float sum = 0;
          for (int r = row - 1; r <= row + 1; r++)
            for (int c = column - 1; c <= column + 1; c++)
              {
                if (r < 0 || r >= side || c < 0 || c >= side)
                  continue;
                sum += x[(i * side + r) * side + c]
                       * w[i * 9 + (r - row + 1) * 3 + c - column + 1];
              }
          y[(i * side + row) * side + column] = sum;
        }
}

void
benchmark (void)
{
  int channels = bench_size (96), side = bench_size (112);
  TENSOR (float32, x, -1, 1, channels, side, side);
  TENSOR (float32, w, -1, 1, channels, 1, 3, 3);
  RESULT (float32, channels, side, side);
  while (bench_repeat ())
    convolve (channels, side, out, x, w);
}
