/* An image's channels move to its last axis.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
rearrange (int batch, int channels, int pixels, float *y, const float *x)
{
  for (int b = 0; b < batch; b++)
    for (int c = 0; c < channels; c++)
      for (int p = 0; p < pixels; p++)
        y[(b * pixels + p) * channels + c]
            = x[(b * channels + c) * pixels + p];
}

void
benchmark (void)
{
  int batch = bench_value (8), channels = bench_size (96),
      pixels = bench_size (3136);
  TENSOR (float32, x, -1, 1, batch, channels, pixels);
  RESULT (float32, batch, pixels, channels);
  while (bench_repeat ())
    rearrange (batch, channels, pixels, out, x);
}
