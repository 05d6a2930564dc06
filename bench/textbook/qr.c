/* QR factorisation by modified Gram-Schmidt; Q replaces A.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
qr (int m, int n, double a[m][n], double r[n][n])
{
  for (int k = 0; k < n; k++)
    {
      double squares = 0;
      for (int i = 0; i < m; i++)
        squares += a[i][k] * a[i][k];
      r[k][k] = sqrt (squares);
      for (int i = 0; i < m; i++)
        a[i][k] /= r[k][k];
#pragma omp parallel for
      for (int j = k + 1; j < n; j++)
        {
          r[k][j] = 0;
          for (int i = 0; i < m; i++)
            r[k][j] += a[i][k] * a[i][j];
          for (int i = 0; i < m; i++)
            a[i][j] -= r[k][j] * a[i][k];
        }
    }
}

void
benchmark (void)
{
  int m = bench_size (530), n = bench_size (450);
  void *a = IN_OUT (double, m * n, -1, 1);
  void *r = OUTPUT (double, n * n);
  while (bench_repeat ())
    qr (m, n, a, r);
}
