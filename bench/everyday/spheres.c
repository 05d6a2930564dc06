/* Casts a ray for each pixel, and shades the nearest sphere.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct sphere
{
  float x, y, z, radius;
};

BENCH_KERNEL void
spheres (float *image, int side, const struct sphere *scene, int count)
{
#pragma omp parallel for
  for (int pixel = 0; pixel < side * side; pixel++)
    {
      float dx = (float)(pixel % side) / side,
            dy = (float)(pixel / side) / side;
      float dz = 1 / sqrtf (dx * dx + dy * dy + 1);
      dx *= dz;
      dy *= dz;
      const struct sphere *hit = NULL;
      float nearest = 1e30f;
      for (const struct sphere *s = scene; s != scene + count; s++)
        {
          float along = s->x * dx + s->y * dy + s->z * dz;
          float inside = along * along + s->radius * s->radius
                         - (s->x * s->x + s->y * s->y + s->z * s->z);
          if (inside > 0 && along - sqrtf (inside) < nearest)
            {
              nearest = along - sqrtf (inside);
              hit = s;
            }
        }
      image[pixel] = hit ? (hit->z - nearest * dz) / hit->radius : 0;
    }
}

void
benchmark (void)
{
  int side = bench_size (700), count = bench_value (60);
  struct sphere *scene = INPUT (float, 4 * count, 0, 10);
  for (int i = 0; i < count; i++)
    {
      scene[i].z += 8;
      scene[i].radius = 0.3f + scene[i].radius / 10;
    }
  float *image = OUTPUT (float, side * side);
  while (bench_repeat ())
    spheres (image, side, scene, count);
}
