/* A colour matrix applied in a pointer walk over RGB pixels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
sepia (uint8_t *pixels, size_t count)
{
  uint8_t *end = pixels + 3 * count;
#pragma omp parallel for
  for (uint8_t *p = pixels; p < end; p += 3)
    {
      float r = 0.39f * p[0] + 0.77f * p[1] + 0.19f * p[2];
      float g = 0.35f * p[0] + 0.69f * p[1] + 0.17f * p[2];
      float b = 0.27f * p[0] + 0.53f * p[1] + 0.13f * p[2];
      p[0] = r > 255 ? 255 : (uint8_t)r;
      p[1] = g > 255 ? 255 : (uint8_t)g;
      p[2] = b > 255 ? 255 : (uint8_t)b;
    }
}

void
benchmark (void)
{
  size_t count = bench_size (3000000);
  uint8_t *pixels = IN_OUT (uint8_t, 3 * count, 0, 256);
  while (bench_repeat ())
    sepia (pixels, count);
}
