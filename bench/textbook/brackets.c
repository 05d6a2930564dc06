/* The cheapest way to bracket a product of matrices.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
brackets (int n, int cost[n][n], const int *dims)
{
  for (int span = 1; span < n; span++)
#pragma omp parallel for
    for (int i = 0; i < n - span; i++)
      {
        int j = i + span;
        cost[i][j] = INT32_MAX;
        for (int k = i; k < j; k++)
          {
            int split = cost[i][k] + cost[k + 1][j]
                        + dims[i] * dims[k + 1] * dims[j + 1];
            if (split < cost[i][j])
              cost[i][j] = split;
          }
      }
}

void
benchmark (void)
{
  int n = bench_size (900);
  int *dims = INPUT (int, n + 1, 2, 40);
  void *cost = OUTPUT (int, n * n);
  while (bench_repeat ())
    brackets (n, cost, dims);
}
