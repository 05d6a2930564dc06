/* A product of halves, with sums in floats.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

#ifdef __clang__
typedef __fp16 float16;
#else
typedef _Float16 float16;
#endif

BENCH_KERNEL void
product (int n, float16 *c, const float16 *a, const float16 *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += (float)a[i * n + k] * (float)b[j * n + k];
        c[i * n + j] = (float16)sum;
      }
}

void
benchmark (void)
{
  int n = bench_size (512);
  TENSOR (float16, a, -1, 1, n, n);
  TENSOR (float16, b, -1, 1, n, n);
  RESULT (float16, n, n);
  while (bench_repeat ())
    product (n, out, a, b);
}
