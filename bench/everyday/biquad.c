/* A recursive filter on each channel of planar audio.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct biquad
{
  float b0, b1, b2, a1, a2;
};

BENCH_KERNEL void
biquad (struct biquad f, float *samples, int channels, int frames)
{
#pragma omp parallel for
  for (int c = 0; c < channels; c++)
    {
      float *p = samples + (size_t)c * frames;
      float z1 = 0, z2 = 0;
      for (int left = frames; left > 0; left--)
        {
          float in = *p, out = f.b0 * in + z1;
          z1 = f.b1 * in - f.a1 * out + z2;
          z2 = f.b2 * in - f.a2 * out;
          *p++ = out;
        }
    }
}

void
benchmark (void)
{
  int channels = bench_size (64), frames = bench_size (48000);
  float *samples = IN_OUT (float, channels * frames, -1, 1);
  struct biquad low_pass = { 0.0675f, 0.135f, 0.0675f, -1.143f, 0.4128f };
  while (bench_repeat ())
    biquad (low_pass, samples, channels, frames);
}
