/* Softmax along rows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
softmax (int rows, int n, float *out, const float *in)
{
  for (int r = 0; r < rows; r++)
    {
      const float *x = in + r * n;
      float *y = out + r * n, most = x[0], sum = 0;
      for (int i = 1; i < n; i++)
        if (x[i] > most)
          most = x[i];
      for (int i = 0; i < n; i++)
        {
          y[i] = expf (x[i] - most);
          sum += y[i];
        }
      for (int i = 0; i < n; i++)
        y[i] /= sum;
    }
}

void
benchmark (void)
{
  int rows = bench_size (2048), n = bench_size (1024);
  TENSOR (float32, x, -5, 5, rows, n);
  RESULT (float32, rows, n);
  while (bench_repeat ())
    softmax (rows, n, out, x);
}
