/* Many small products.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
batched (int batch, int n, float c[][n][n], float a[][n][n], float b[][n][n])
{
  for (int t = 0; t < batch; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        {
          c[t][i][j] = 0;
          for (int k = 0; k < n; k++)
            c[t][i][j] += a[t][i][k] * b[t][k][j];
        }
}

void
benchmark (void)
{
  int batch = bench_size (96), n = bench_size (96);
  TENSOR (float32, a, -1, 1, batch, n, n);
  TENSOR (float32, b, -1, 1, batch, n, n);
  RESULT (float32, batch, n, n);
  while (bench_repeat ())
    batched (batch, n, (void *)out, (void *)a, (void *)b);
}
