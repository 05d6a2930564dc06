/* A 16 by 16 matrix multiply, called very often: too small for threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
matmul16 (int n, float *c, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

void
benchmark (void)
{
  int n = bench_size (16);
  float *a = INPUT (float, n * n, -1, 1);
  float *b = INPUT (float, n * n, -1, 1);
  float *c = OUTPUT (float, n * n);
  while (bench_repeat ())
    for (int call = 0; call < 50000; call++)
      matmul16 (bench_value (n), c, a, b);
}
