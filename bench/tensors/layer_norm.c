/* Layer normalisation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
normalise (int rows, int n, float *out, const float *in, const float *gain,
           const float *bias)
{
  for (int r = 0; r < rows; r++)
    {
      const float *x = in + r * n;
      float mean = 0, variance = 0;
      for (int i = 0; i < n; i++)
        mean += x[i];
      mean /= (float)n;
      for (int i = 0; i < n; i++)
        variance += (x[i] - mean) * (x[i] - mean);
      float factor = 1 / sqrtf (variance / (float)n + 1e-5f);
      for (int i = 0; i < n; i++)
        out[r * n + i] = (x[i] - mean) * factor * gain[i] + bias[i];
    }
}

void
benchmark (void)
{
  int rows = bench_size (2048), n = bench_size (768);
  TENSOR (float32, x, -1, 1, rows, n);
  TENSOR (float32, gain, 0, 2, n);
  TENSOR (float32, bias, -1, 1, n);
  RESULT (float32, rows, n);
  while (bench_repeat ())
    normalise (rows, n, out, x, gain, bias);
}
