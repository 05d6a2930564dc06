/* The discrete Frechet distance between two paths in the plane.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct point
{
  double x, y;
};

BENCH_KERNEL void
frechet (int m, int n, double **leash, const struct point *a,
         const struct point *b)
{
  for (int i = 1; i < m; i++)
    for (int j = 1; j < n; j++)
      {
        double dx = a[i].x - b[j].x, dy = a[i].y - b[j].y;
        double before = leash[i - 1][j - 1];
        if (leash[i - 1][j] < before)
          before = leash[i - 1][j];
        if (leash[i][j - 1] < before)
          before = leash[i][j - 1];
        double here = sqrt (dx * dx + dy * dy);
        leash[i][j] = here > before ? here : before;
      }
}

void
benchmark (void)
{
  int m = bench_size (1201), n = bench_size (1429);
  struct point *a = INPUT (double, 2 * m, 0, 1),
                           *b = INPUT (double, 2 * n, 0, 1);
  double **leash = bench_allocate (m * sizeof *leash);
  for (int i = 0; i < m; i++)
    leash[i] = OUTPUT (double, n);
  while (bench_repeat ())
    frechet (m, n, leash, a, b);
}
