/* Gauss-Jordan inversion in place, without pivoting.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
invert (size_t n, double *a)
{
  for (size_t k = 0; k < n; k++)
    {
      double *pivot_row = a + k * n, pivot = pivot_row[k];
      pivot_row[k] = 1;
      for (size_t j = 0; j < n; j++)
        pivot_row[j] /= pivot;

#pragma omp parallel for
      for (size_t i = 0; i < n; i++)
        {
          if (i == k)
            continue;
          double *row = a + i * n, factor = row[k];
          row[k] = 0;
          for (size_t j = 0; j < n; j++)
            row[j] -= factor * pivot_row[j];
        }
    }
}

void
benchmark (void)
{
  size_t n = bench_size (457);
  double *a = IN_OUT (double, n * n, -1, 1);
  for (size_t i = 0; i < n; i++)
    a[i * n + i] += (double)n;
  while (bench_repeat ())
    invert (n, a);
}
