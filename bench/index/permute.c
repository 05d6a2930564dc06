/* Permutes a tensor from channels first to channels last, by flat index.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
permute (float *out, const float *in, int64_t batch, int64_t channels,
         int64_t height, int64_t width)
{
#pragma omp parallel for
  for (int64_t i = 0; i < batch * height * width * channels; i++)
    {
      int64_t c = i % channels, x = i / channels % width;
      int64_t y = i / (channels * width) % height,
              n = i / (channels * width * height);
      out[i] = in[((n * channels + c) * height + y) * width + x];
    }
}

void
benchmark (void)
{
  int64_t batch = bench_size (8), channels = bench_value (24),
          side = bench_size (100);
  float *in = INPUT (float, batch * channels * side * side, -1, 1);
  float *out = OUTPUT (float, batch * channels * side * side);
  while (bench_repeat ())
    permute (out, in, batch, channels, side, side);
}
