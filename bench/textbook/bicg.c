/* The two products of a biconjugate gradient step: A p and A' r.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
bicg (int n, double ap[n], double ar[n], double a[n][n], double p[n],
      double r[n])
{
  for (int i = 0; i < n; i++)
    {
      ap[i] = 0;
      for (int j = 0; j < n; j++)
        {
          ap[i] += a[i][j] * p[j];
          ar[j] += a[i][j] * r[i];
        }
    }
}

void
benchmark (void)
{
  int n = bench_size (1950);
  void *a = INPUT (double, n * n, -1, 1);
  void *p = INPUT (double, n, -1, 1);
  void *r = INPUT (double, n, -1, 1);
  void *ap = OUTPUT (double, n);
  void *ar = OUTPUT (double, n);
  while (bench_repeat ())
    bicg (n, ap, ar, a, p, r);
}
