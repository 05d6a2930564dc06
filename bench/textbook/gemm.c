/* C = alpha A B + beta C, row by row.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
gemm (int m, int n, int p, double alpha, double beta, double c[m][n],
      double a[m][p], double b[p][n])
{
#pragma omp parallel for
  for (int i = 0; i < m; i++)
    {
      for (int j = 0; j < n; j++)
        c[i][j] *= beta;
      for (int k = 0; k < p; k++)
        for (int j = 0; j < n; j++)
          c[i][j] += alpha * a[i][k] * b[k][j];
    }
}

void
benchmark (void)
{
  int m = bench_size (550), n = bench_size (610), p = bench_size (670);
  void *a = INPUT (double, m * p, -1, 1);
  void *b = INPUT (double, p * n, -1, 1);
  void *c = IN_OUT (double, m * n, -1, 1);
  while (bench_repeat ())
    gemm (m, n, p, 1.25, 0.75, c, a, b);
}
