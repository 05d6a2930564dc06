/* The bandwidth triad, on arrays that no cache holds.  Its ceiling is the
   OpenMP build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
triad (size_t n, double *a, const double *b, const double *c, double scale)
{
#pragma omp parallel for simd
  for (size_t i = 0; i < n; i++)
    a[i] = b[i] + scale * c[i];
}

void
benchmark (void)
{
  size_t n = bench_size (10000000);
  double *b = INPUT (double, n, -1, 1);
  double *c = INPUT (double, n, -1, 1);
  double *a = OUTPUT (double, n);
  while (bench_repeat ())
    triad (n, a, b, c, 3);
}
