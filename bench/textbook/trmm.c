/* An upper triangular matrix times a matrix, in place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
trmm (int m, int n, double u[m][m], double b[m][n])
{
  for (int i = 0; i < m; i++)
#pragma omp parallel for
    for (int j = 0; j < n; j++)
      {
        b[i][j] *= u[i][i];
        for (int k = i + 1; k < m; k++)
          b[i][j] += u[i][k] * b[k][j];
      }
}

void
benchmark (void)
{
  int m = bench_size (580), n = bench_size (690);
  void *u = INPUT (double, m * m, -1, 1);
  void *b = IN_OUT (double, m * n, -1, 1);
  while (bench_repeat ())
    trmm (m, n, u, b);
}
