/* The covariance matrix of the columns of a table.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
covariance (int n, int m, double cov[m][m], double mean[m], double data[n][m])
{
#pragma omp parallel for
  for (int j = 0; j < m; j++)
    {
      mean[j] = 0;
      for (int i = 0; i < n; i++)
        mean[j] += data[i][j];
      mean[j] /= n;
    }
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      data[i][j] -= mean[j];
#pragma omp parallel for schedule(dynamic, 8)
  for (int i = 0; i < m; i++)
    for (int j = i; j < m; j++)
      {
        cov[i][j] = 0;
        for (int k = 0; k < n; k++)
          cov[i][j] += data[k][i] * data[k][j];
        cov[i][j] /= n;
        cov[j][i] = cov[i][j];
      }
}

void
benchmark (void)
{
  int n = bench_size (700), m = bench_size (610);
  void *data = IN_OUT (double, n * m, 0, 9);
  void *mean = OUTPUT (double, m);
  void *cov = OUTPUT (double, m * m);
  while (bench_repeat ())
    covariance (n, m, cov, mean, data);
}
