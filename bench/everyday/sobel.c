/* Sobel edge strength of a grey image.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

#include <stdlib.h>

BENCH_KERNEL void
sobel (unsigned char *out, const unsigned char *in, int width, int height,
       int stride)
{
#pragma omp parallel for
  for (int y = 1; y < height - 1; y++)
    {
      const unsigned char *up = in + (y - 1) * stride, *row = up + stride,
                          *down = row + stride;
      for (int x = 1; x < width - 1; x++)
        {
          int gx = up[x + 1] - up[x - 1] + 2 * (row[x + 1] - row[x - 1])
                   + down[x + 1] - down[x - 1];
          int gy = down[x - 1] - up[x - 1] + 2 * (down[x] - up[x])
                   + down[x + 1] - up[x + 1];
          int strength = abs (gx) + abs (gy);
          out[y * stride + x] = strength > 255 ? 255 : strength;
        }
    }
}

void
benchmark (void)
{
  int width = bench_size (3000), height = bench_size (2000),
      stride = width + 8;
  uint8_t *in = INPUT (uint8_t, height * stride, 0, 90);
  uint8_t *out = OUTPUT (uint8_t, height * stride);
  while (bench_repeat ())
    sobel (out, in, width, height, stride);
}
