/* Bilinear upsampling, by flat index.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
upsample (float *out, const float *in, int64_t planes, int64_t h, int64_t w,
          int64_t factor)
{
  int64_t out_h = h * factor, out_w = w * factor;
#pragma omp parallel for
  for (int64_t i = 0; i < planes * out_h * out_w; i++)
    {
      float x = (float)(i % out_w) / factor,
            y = (float)(i / out_w % out_h) / factor;
      int64_t left = x, top = y;
      int64_t right = left + 1 < w ? left + 1 : left,
              bottom = top + 1 < h ? top + 1 : top;
      const float *plane = in + i / (out_w * out_h) * h * w;
      float fx = x - left, fy = y - top;
      out[i] = (1 - fy)
                   * ((1 - fx) * plane[top * w + left]
                      + fx * plane[top * w + right])
               + fy
                     * ((1 - fx) * plane[bottom * w + left]
                        + fx * plane[bottom * w + right]);
    }
}

void
benchmark (void)
{
  int64_t planes = bench_size (30), side = bench_size (120),
          factor = bench_value (2);
  float *in = INPUT (float, planes * side * side, 0, 1);
  float *out = OUTPUT (float, planes * side * side * factor * factor);
  while (bench_repeat ())
    upsample (out, in, planes, side, side, factor);
}
