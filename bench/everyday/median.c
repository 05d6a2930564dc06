/* A median filter of three by three pixels, which sorts by insertion.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
median (uint8_t *out, const uint8_t *in, int w, int h)
{
#pragma omp parallel for
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      {
        uint8_t window[9];
        for (int k = 0; k < 9; k++)
          window[k] = in[(y + k / 3 - 1) * w + x + k % 3 - 1];
        for (int i = 1, j; i < 9; i++)
          {
            uint8_t key = window[i];
            for (j = i; j > 0 && window[j - 1] > key; j--)
              window[j] = window[j - 1];
            window[j] = key;
          }
        out[y * w + x] = window[4];
      }
}

void
benchmark (void)
{
  int w = bench_size (1280), h = bench_size (720);
  uint8_t *in = INPUT (uint8_t, w * h, 0, 256), *out = OUTPUT (uint8_t, w * h);
  while (bench_repeat ())
    median (out, in, w, h);
}
