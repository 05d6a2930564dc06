/* Particles that fall, slow down and bounce, in nested structs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct vec3
{
  float x, y, z;
};

struct particle
{
  struct vec3 position, velocity;
  float age;
};

static void
add_scaled (struct vec3 *v, struct vec3 w, float scale)
{
  v->x += w.x * scale;
  v->y += w.y * scale;
  v->z += w.z * scale;
}

BENCH_KERNEL void
particles (struct particle *all, int count, int steps, float dt)
{
  for (int step = 0; step < steps; step++)
#pragma omp parallel for
    for (int i = 0; i < count; i++)
      {
        struct particle *p = &all[i];
        struct vec3 v = p->velocity;
        float speed = sqrtf (v.x * v.x + v.y * v.y + v.z * v.z);
        add_scaled (&p->velocity, v, -0.1f * speed * dt);
        p->velocity.y -= 9.81f * dt;
        add_scaled (&p->position, p->velocity, dt);
        if (p->position.y < 0)
          {
            p->position.y = -p->position.y;
            p->velocity.y *= -0.8f;
          }
        p->age += dt;
      }
}

void
benchmark (void)
{
  int count = bench_size (200000);
  struct particle *all
      = IN_OUT (float, count * sizeof *all / sizeof (float), 0, 1);
  while (bench_repeat ())
    particles (all, count, bench_value (40), 0.02f);
}
