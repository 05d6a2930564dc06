/* LU factorisation by Gaussian elimination, without pivoting.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
lu (int n, double a[n][n])
{
  for (int k = 0; k < n; k++)
#pragma omp parallel for
    for (int i = k + 1; i < n; i++)
      {
        a[i][k] /= a[k][k];
        for (int j = k + 1; j < n; j++)
          a[i][j] -= a[i][k] * a[k][j];
      }
}

void
benchmark (void)
{
  int n = bench_size (900);
  double (*a)[n] = IN_OUT (double, n * n, 0, 1);
  for (int i = 0; i < n; i++)
    a[i][i] += n;
  while (bench_repeat ())
    lu (n, a);
}
