/* A gate by SiLU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

BENCH_KERNEL void
gated (int n, float *y, const float *gate, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = gate[i] / (1 + expf (-gate[i])) * x[i];
}

void
benchmark (void)
{
  int n = bench_size (1024) * bench_size (2048);
  TENSOR (float32, gate, -5, 5, n);
  TENSOR (float32, x, -1, 1, n);
  RESULT (float32, n);
  while (bench_repeat ())
    gated (n, out, gate, x);
}
