/* Eight elements a call: what a kernel costs when there is nothing to gain.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
saxpy8 (int n, float *y, const float *x, float a)
{
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

void
benchmark (void)
{
  int n = bench_size (8);
  float *x = INPUT (float, n, -1, 1);
  float *y = OUTPUT (float, n);
  while (bench_repeat ())
    for (int call = 0; call < 2000000; call++)
      saxpy8 (bench_value (n), y, x, 0.5f);
}
