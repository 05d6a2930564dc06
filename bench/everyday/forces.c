/* Lennard-Jones forces within a cut-off, in a periodic box.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct system
{
  size_t count;
  double box;
  double *x, *y, *fx, *fy;
};

static double
nearest_image (double d, double box)
{
  if (d > box / 2)
    return d - box;
  if (d < -box / 2)
    return d + box;
  return d;
}

BENCH_KERNEL void
forces (struct system *s, double cutoff)
{
#pragma omp parallel for
  for (size_t i = 0; i < s->count; i++)
    {
      s->fx[i] = s->fy[i] = 0;
      for (size_t j = 0; j < s->count; j++)
        {
          double dx = nearest_image (s->x[i] - s->x[j], s->box);
          double dy = nearest_image (s->y[i] - s->y[j], s->box);
          double r2 = dx * dx + dy * dy;
          if (j == i || r2 > cutoff * cutoff)
            continue;
          double r6 = 1 / (r2 * r2 * r2);
          double f = 24 * r6 * (2 * r6 - 1) / r2;
          s->fx[i] += f * dx;
          s->fy[i] += f * dy;
        }
    }
}

void
benchmark (void)
{
  size_t n = bench_size (3000);
  struct system s = { .count = n, .box = 60 };
  s.x = INPUT (double, n, 0, 60);
  s.y = INPUT (double, n, 0, 60);
  s.fx = OUTPUT (double, n);
  s.fy = OUTPUT (double, n);
  while (bench_repeat ())
    forces (&s, 12);
}
