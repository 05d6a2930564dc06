/* A 2-D convolution whose filter's size is known only at run time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
conv2d (int h, int w, int k, float *out, const float *in, const float *filter)
{
#pragma omp parallel for
  for (int y = 0; y <= h - k; y++)
    for (int x = 0; x <= w - k; x++)
      {
        float sum = 0;
        for (int dy = 0; dy < k; dy++)
          for (int dx = 0; dx < k; dx++)
            sum += in[(y + dy) * w + x + dx] * filter[dy * k + dx];
        out[y * (w - k + 1) + x] = sum;
      }
}

void
benchmark (void)
{
  int h = bench_size (1080), w = bench_size (1920), k = bench_value (5);
  float *in = INPUT (float, h * w, 0, 1);
  float *filter = INPUT (float, k * k, -1, 1);
  float *out = OUTPUT (float, h * w);
  while (bench_repeat ())
    conv2d (h, w, k, out, in, filter);
}
