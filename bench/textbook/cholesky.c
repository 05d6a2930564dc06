/* Cholesky factorisation, column by column.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
cholesky (int n, double a[n][n])
{
  for (int j = 0; j < n; j++)
    {
      for (int k = 0; k < j; k++)
        a[j][j] -= a[j][k] * a[j][k];
      a[j][j] = sqrt (a[j][j]);
#pragma omp parallel for
      for (int i = j + 1; i < n; i++)
        {
          for (int k = 0; k < j; k++)
            a[i][j] -= a[i][k] * a[j][k];
          a[i][j] /= a[j][j];
        }
    }
}

void
benchmark (void)
{
  int n = bench_size (950);
  double (*a)[n] = IN_OUT (double, n * n, 0, 1);
  for (int i = 0; i < n; i++)
    a[i][i] += n;
  while (bench_repeat ())
    cholesky (n, a);
}
