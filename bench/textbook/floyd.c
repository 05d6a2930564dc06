/* Shortest paths between all pairs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
floyd (int n, int dist[n][n])
{
  for (int k = 0; k < n; k++)
/* The author knows that step k leaves row k as it is.  */
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        {
          int through = dist[i][k] + dist[k][j];
          dist[i][j] = through < dist[i][j] ? through : dist[i][j];
        }
}

void
benchmark (void)
{
  int n = bench_size (620);
  void *dist = IN_OUT (int, n * n, 1, 1000);
  while (bench_repeat ())
    floyd (n, dist);
}
