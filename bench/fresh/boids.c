/* Each bird steers towards the mean heading of those near it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct bird
{
  float x, y, vx, vy;
};

BENCH_KERNEL void
boids (int count, struct bird *next, const struct bird *flock, float sight)
{
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    {
      struct bird me = flock[i];
      float vx = 0, vy = 0;
      int seen = 0;
      for (const struct bird *other = flock; other < flock + count; other++)
        {
          float dx = other->x - me.x, dy = other->y - me.y;
          if (other == &flock[i] || dx * dx + dy * dy > sight * sight)
            continue;
          vx += other->vx;
          vy += other->vy;
          seen++;
        }
      if (seen)
        {
          me.vx += 0.1f * (vx / (float)seen - me.vx);
          me.vy += 0.1f * (vy / (float)seen - me.vy);
        }
      me.x += me.vx;
      me.y += me.vy;
      next[i] = me;
    }
}

void
benchmark (void)
{
  int count = bench_size (4999);
  struct bird *flock = INPUT (float, 4 * count, 0, 1),
                              *next = OUTPUT (struct bird, count);
  while (bench_repeat ())
    boids (count, next, flock, 0.1f);
}
