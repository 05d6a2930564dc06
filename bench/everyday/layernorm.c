/* Layer normalisation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
layernorm (float *out, const float *in, const float *gain, const float *bias,
           int tokens, int dim)
{
#pragma omp parallel for
  for (int t = 0; t < tokens; t++)
    {
      const float *x = in + t * dim;
      float mean = 0, variance = 0;
      for (int i = 0; i < dim; i++)
        mean += x[i];
      mean /= dim;
      for (int i = 0; i < dim; i++)
        variance += (x[i] - mean) * (x[i] - mean);
      float scale = 1 / sqrtf (variance / dim + 1e-5f);
      for (int i = 0; i < dim; i++)
        out[t * dim + i] = (x[i] - mean) * scale * gain[i] + bias[i];
    }
}

void
benchmark (void)
{
  int tokens = bench_size (2048), dim = bench_size (768);
  float *gain = INPUT (float, dim, 0, 2);
  float *bias = INPUT (float, dim, -1, 1);
  float *in = INPUT (float, tokens * dim, -3, 3);
  float *out = OUTPUT (float, tokens * dim);
  while (bench_repeat ())
    layernorm (out, in, gain, bias, tokens, dim);
}
