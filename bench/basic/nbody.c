/* One step of an n-body simulation, on an array of structs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct body
{
  float x, y, z, vx, vy, vz, mass;
};

BENCH_KERNEL void
nbody (int n, struct body *bodies, float dt)
{
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    {
      float ax = 0, ay = 0, az = 0;
      for (int j = 0; j < n; j++)
        {
          float dx = bodies[j].x - bodies[i].x;
          float dy = bodies[j].y - bodies[i].y;
          float dz = bodies[j].z - bodies[i].z;
          float squared = dx * dx + dy * dy + dz * dz + 1e-4f;
          float pull = bodies[j].mass / (squared * sqrtf (squared));
          ax += dx * pull;
          ay += dy * pull;
          az += dz * pull;
        }
      bodies[i].vx += dt * ax;
      bodies[i].vy += dt * ay;
      bodies[i].vz += dt * az;
    }
  for (int i = 0; i < n; i++)
    {
      bodies[i].x += dt * bodies[i].vx;
      bodies[i].y += dt * bodies[i].vy;
      bodies[i].z += dt * bodies[i].vz;
    }
}

void
benchmark (void)
{
  int n = bench_size (4000);
  struct body *bodies
      = IN_OUT (float, n * sizeof *bodies / sizeof (float), 0, 1);
  while (bench_repeat ())
    nbody (n, bodies, 0.01f);
}
