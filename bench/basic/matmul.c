/* Matrix multiply: the naive triple loop on flat arrays.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
matmul (size_t n, float *c, const float *a, const float *b)
{
#pragma omp parallel for
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      {
        float sum = 0;
        for (size_t k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

void
benchmark (void)
{
  size_t n = bench_size (600);
  float *a = INPUT (float, n * n, -1, 1);
  float *b = INPUT (float, n * n, -1, 1);
  float *c = OUTPUT (float, n * n);
  while (bench_repeat ())
    matmul (n, c, a, b);
}
