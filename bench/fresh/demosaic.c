/* A Bayer mosaic to colour pixels, by the nearest samples of each colour.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct rgb
{
  uint8_t r, g, b;
};

BENCH_KERNEL void
demosaic (int width, int height, struct rgb *out, const uint8_t *raw)
{
#pragma omp parallel for
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++)
      {
        const uint8_t *p = &raw[y * width + x];
        int across = (p[-1] + p[1]) / 2, down = (p[-width] + p[width]) / 2;
        int corners
            = (p[-width - 1] + p[-width + 1] + p[width - 1] + p[width + 1])
              / 4;
        struct rgb pixel;
        if (x % 2 != y % 2)
          pixel = (struct rgb){ y % 2 ? down : across, *p,
                                y % 2 ? across : down };
        else
          pixel = (struct rgb){ y % 2 ? corners : *p, (across + down) / 2,
                                y % 2 ? *p : corners };
        out[y * width + x] = pixel;
      }
}

void
benchmark (void)
{
  int width = bench_size (2011), height = bench_size (1303);
  uint8_t *raw = INPUT (uint8_t, width * height, 0, 256);
  struct rgb *out = OUTPUT (struct rgb, width * height);
  while (bench_repeat ())
    demosaic (width, height, out, raw);
}
