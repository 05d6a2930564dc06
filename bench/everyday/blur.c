/* A box blur of an RGB image in a struct, with clamped edges.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct image
{
  int width, height, channels;
  uint8_t *pixels;
};

static int
clamp (int value, int low, int high)
{
  return value < low ? low : value > high ? high : value;
}

BENCH_KERNEL void
blur (struct image *out, const struct image *in, int radius)
{
#pragma omp parallel for
  for (int y = 0; y < in->height; y++)
    for (int x = 0; x < in->width; x++)
      for (int c = 0; c < in->channels; c++)
        {
          int sum = 0;
          for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++)
              {
                int sy = clamp (y + dy, 0, in->height - 1);
                int sx = clamp (x + dx, 0, in->width - 1);
                sum += in->pixels[(sy * in->width + sx) * in->channels + c];
              }
          out->pixels[(y * out->width + x) * out->channels + c]
              = sum / ((2 * radius + 1) * (2 * radius + 1));
        }
}

void
benchmark (void)
{
  int w = bench_size (1280), h = bench_size (720), channels = bench_value (3);
  struct image in
      = { w, h, channels, INPUT (uint8_t, w * h * channels, 0, 256) };
  struct image out = { w, h, channels, OUTPUT (uint8_t, w * h * channels) };
  while (bench_repeat ())
    blur (&out, &in, bench_value (2));
}
