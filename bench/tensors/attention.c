/* Attention, a row at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
attend (int heads, int n, int width, float *out, const float *q,
        const float *k, const float *v, float *scores)
{
  for (int h = 0; h < heads; h++)
    for (int i = 0; i < n; i++)
      {
        float most = -1e30f, total = 0;
        for (int j = 0; j < n; j++)
          {
            float sum = 0;
            for (int d = 0; d < width; d++)
              sum += q[(h * n + i) * width + d] * k[(h * n + j) * width + d];
            scores[j] = sum / sqrtf ((float)width);
            most = scores[j] > most ? scores[j] : most;
          }
        for (int j = 0; j < n; j++)
          {
            scores[j] = expf (scores[j] - most);
            total += scores[j];
          }
        for (int d = 0; d < width; d++)
          {
            float sum = 0;
            for (int j = 0; j < n; j++)
              sum += scores[j] * v[(h * n + j) * width + d];
            out[(h * n + i) * width + d] = sum / total;
          }
      }
}

void
benchmark (void)
{
  int heads = bench_size (8), n = bench_size (384), width = bench_value (64);
  TENSOR (float32, q, -1, 1, heads, n, width);
  TENSOR (float32, k, -1, 1, heads, n, width);
  TENSOR (float32, v, -1, 1, heads, n, width);
  RESULT (float32, heads, n, width);
  float *scores = bench_allocate (n * sizeof *scores);
  while (bench_repeat ())
    attend (heads, n, width, out, q, k, v, scores);
}
