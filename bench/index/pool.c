/* Max pooling, by flat index.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
pool (float *out, const float *in, size_t planes, size_t h, size_t w,
      size_t window)
{
  size_t out_h = h / window, out_w = w / window;
#pragma omp parallel for
  for (size_t i = 0; i < planes * out_h * out_w; i++)
    {
      size_t x = i % out_w, y = i / out_w % out_h, plane = i / out_w / out_h;
      float top = -INFINITY;
      for (size_t dy = 0; dy < window; dy++)
        for (size_t dx = 0; dx < window; dx++)
          {
            float value
                = in[(plane * h + y * window + dy) * w + x * window + dx];
            top = value > top ? value : top;
          }
      out[i] = top;
    }
}

void
benchmark (void)
{
  size_t planes = bench_size (200), side = bench_size (112);
  float *in = INPUT (float, planes * side * side, -1, 1);
  float *out = OUTPUT (float, planes * (side / 2) * (side / 2));
  while (bench_repeat ())
    pool (out, in, planes, side, side, bench_value (2));
}
