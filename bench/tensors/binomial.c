/* A 5×5 binomial blur of bytes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
blur (int height, int width, uint8_t *y, const uint8_t *x)
{
  static const int weights[5] = { 1, 4, 6, 4, 1 };
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++)
      {
        int sum = 128;
        for (int r = 0; r < 5; r++)
          for (int c = 0; c < 5; c++)
            sum += weights[r] * weights[c]
                   * x[(row + r) * (width + 4) + column + c];
        y[row * width + column] = sum >> 8;
      }
}

void
benchmark (void)
{
  int height = bench_size (1080), width = bench_size (1920);
  TENSOR (uint8, x, 0, 256, height + 4, width + 4);
  RESULT (uint8, height, width);
  while (bench_repeat ())
    blur (height, width, out, x);
}
