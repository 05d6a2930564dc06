/* A product of bytes, with sums of 32 bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
product (int n, int32_t *y, const int8_t *x, const int8_t *w)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        int32_t sum = 0;
        for (int k = 0; k < n; k++)
          sum += x[i * n + k] * w[j * n + k];
        y[i * n + j] = sum;
      }
}

void
benchmark (void)
{
  int n = bench_size (1024);
  TENSOR (int8, x, -128, 128, n, n);
  TENSOR (int8, w, -128, 128, n, n);
  RESULT (int32, n, n);
  while (bench_repeat ())
    product (n, out, x, w);
}
