/* Diffusion along a rod, two steps at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
heat1d (int steps, int n, double a[n], double b[n])
{
  for (int t = 0; t < steps; t++)
    {
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        b[i] = 0.25 * (a[i - 1] + 2 * a[i] + a[i + 1]);
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        a[i] = 0.25 * (b[i - 1] + 2 * b[i] + b[i + 1]);
    }
}

void
benchmark (void)
{
  int steps = bench_value (150), n = bench_size (300000);
  void *a = IN_OUT (double, n, 0, 1);
  void *b = IN_OUT (double, n, 0, 1);
  while (bench_repeat ())
    heat1d (steps, n, a, b);
}
