/* A change of basis along a tensor's last axis, through a scratch row.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
tensor (int l, int m, int n, double t[l][m][n], double basis[n][n],
        double row[n])
{
  /* A reduction is how OpenMP gives each thread its own copy.  */
#pragma omp parallel for reduction(+ : row[:n])
  for (int i = 0; i < l; i++)
    for (int j = 0; j < m; j++)
      {
        for (int k = 0; k < n; k++)
          {
            row[k] = 0;
            for (int s = 0; s < n; s++)
              row[k] += t[i][j][s] * basis[s][k];
          }
        for (int k = 0; k < n; k++)
          t[i][j][k] = row[k];
      }
}

void
benchmark (void)
{
  int l = bench_size (90), m = bench_size (100), n = bench_size (130);
  void *t = IN_OUT (double, l * m * n, -1, 1);
  void *basis = INPUT (double, n * n, -1, 1);
  void *row = INPUT (double, n, 0, 1);
  while (bench_repeat ())
    tensor (l, m, n, t, basis, row);
}
