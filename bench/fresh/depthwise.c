/* A depthwise convolution with the channels last, padded and clamped.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct shape
{
  int height, width, channels, kernel;
};

BENCH_KERNEL void
depthwise (const struct shape *s, float *out, const float *in,
           const float *weights)
{
  int pad = s->kernel / 2;
#pragma omp parallel for
  for (int y = 0; y < s->height; y++)
    for (int x = 0; x < s->width; x++)
      for (int c = 0; c < s->channels; c++)
        {
          float sum = 0;
          for (int u = 0; u < s->kernel; u++)
            for (int v = 0; v < s->kernel; v++)
              {
                int row = y + u - pad, column = x + v - pad;
                if (row < 0 || row >= s->height || column < 0
                    || column >= s->width)
                  continue;
                sum += in[(row * s->width + column) * s->channels + c]
                       * weights[(u * s->kernel + v) * s->channels + c];
              }
          out[(y * s->width + x) * s->channels + c] = sum < 0   ? 0
                                                      : sum > 6 ? 6
                                                                : sum;
        }
}

void
benchmark (void)
{
  struct shape s = { bench_size (75), bench_size (75), bench_size (144),
                     bench_value (5) };
  int size = s.height * s.width * s.channels;
  float *in = INPUT (float, size, -1, 1), *out = OUTPUT (float, size);
  float *weights = INPUT (float, s.kernel * s.kernel * s.channels, -1, 1);
  while (bench_repeat ())
    depthwise (&s, out, in, weights);
}
