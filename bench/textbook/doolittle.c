/* LU factorisation row by row, as dot products.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
doolittle (int n, double a[n][n])
{
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < i; j++)
        {
          double rest = a[i][j];
          for (int k = 0; k < j; k++)
            rest -= a[i][k] * a[k][j];
          a[i][j] = rest / a[j][j];
        }
#pragma omp parallel for
      for (int j = i; j < n; j++)
        {
          double rest = a[i][j];
          for (int k = 0; k < i; k++)
            rest -= a[i][k] * a[k][j];
          a[i][j] = rest;
        }
    }
}

void
benchmark (void)
{
  int n = bench_size (780);
  double (*a)[n] = IN_OUT (double, n * n, 0, 1);
  for (int i = 0; i < n; i++)
    a[i][i] += n;
  while (bench_repeat ())
    doolittle (n, a);
}
