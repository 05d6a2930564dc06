/* What matmul.c does, as plain loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
matmul (float *c, const float *a, const float *b, long m, long n, long k)
{
#pragma omp parallel for
  for (long i = 0; i < m; i++)
    for (long j = 0; j < n; j++)
      {
        float sum = 0;
        for (long p = 0; p < k; p++)
          sum += a[i * k + p] * b[p * n + j];
        c[i * n + j] = sum;
      }
}

#include "matmul.h"
