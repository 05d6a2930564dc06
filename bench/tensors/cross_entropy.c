/* The loss of each row of logits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
loss (int rows, int n, float *y, const float *logits, const int *label)
{
  for (int r = 0; r < rows; r++)
    {
      const float *x = logits + r * n;
      float most = x[0], sum = 0;
      for (int i = 1; i < n; i++)
        most = fmaxf (most, x[i]);
      for (int i = 0; i < n; i++)
        sum += expf (x[i] - most);
      y[r] = logf (sum) + most - x[label[r]];
    }
}

void
benchmark (void)
{
  int rows = bench_size (256), n = bench_size (8192);
  TENSOR (float32, x, -5, 5, rows, n);
  TENSOR (int32, label, 0, n, rows);
  RESULT (float32, rows);
  while (bench_repeat ())
    loss (rows, n, out, x, label);
}
