/* A convolutional layer with zero padding, channels first.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
convlayer (float *out, const float *in, const float *weights, int filters,
           int channels, int size, int k)
{
  int pad = k / 2;
#pragma omp parallel for
  for (int f = 0; f < filters; f++)
    for (int y = 0; y < size; y++)
      for (int x = 0; x < size; x++)
        {
          float sum = 0;
          for (int c = 0; c < channels; c++)
            for (int ky = 0; ky < k; ky++)
              for (int kx = 0; kx < k; kx++)
                {
                  int iy = y + ky - pad, ix = x + kx - pad;
                  if (iy < 0 || iy >= size || ix < 0 || ix >= size)
                    continue;
                  sum += in[(c * size + iy) * size + ix]
                         * weights[((f * channels + c) * k + ky) * k + kx];
                }
          out[(f * size + y) * size + x] = sum;
        }
}

void
benchmark (void)
{
  int filters = bench_size (64), channels = bench_size (48),
      size = bench_size (56), k = bench_value (3);
  float *in = INPUT (float, channels * size * size, -1, 1);
  float *weights = INPUT (float, filters * channels * k * k, -1, 1);
  float *out = OUTPUT (float, filters * size * size);
  while (bench_repeat ())
    convlayer (out, in, weights, filters, channels, size, k);
}
