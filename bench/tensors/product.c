/* A product of floats.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
product (int m, int n, int depth, float *c, const float *a, const float *b)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < depth; k++)
          sum += a[i * depth + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

void
benchmark (void)
{
  int m = bench_size (768), n = bench_size (768), depth = bench_size (2048);
  TENSOR (float32, a, -1, 1, m, depth);
  TENSOR (float32, b, -1, 1, depth, n);
  RESULT (float32, m, n);
  while (bench_repeat ())
    product (m, n, depth, out, a, b);
}
