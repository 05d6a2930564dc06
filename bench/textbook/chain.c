/* A product of three matrices, accumulated in memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
chain (int n, double out[n][n], double ab[n][n], double a[n][n],
       double b[n][n], double c[n][n])
{
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        ab[i][j] = 0;
        for (int k = 0; k < n; k++)
          ab[i][j] += a[i][k] * b[k][j];
      }
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        out[i][j] = 0;
        for (int k = 0; k < n; k++)
          out[i][j] += ab[i][k] * c[k][j];
      }
}

void
benchmark (void)
{
  int n = bench_size (470);
  void *a = INPUT (double, n * n, -1, 1);
  void *b = INPUT (double, n * n, -1, 1);
  void *c = INPUT (double, n * n, -1, 1);
  void *ab = OUTPUT (double, n * n);
  void *out = OUTPUT (double, n * n);
  while (bench_repeat ())
    chain (n, out, ab, a, b, c);
}
