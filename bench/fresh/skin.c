/* Moves each vertex of a mesh by a blend of four bones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct vertex
{
  float at[3], weight[4];
  uint8_t bone[4];
};

BENCH_KERNEL void
skin (int count, float (*moved)[3], const struct vertex *mesh,
      float bones[][3][4])
{
#pragma omp parallel for
  for (int v = 0; v < count; v++)
    for (int axis = 0; axis < 3; axis++)
      {
        float sum = 0;
        for (int b = 0; b < 4; b++)
          {
            const float *row = bones[mesh[v].bone[b]][axis];
            sum += mesh[v].weight[b]
                   * (row[0] * mesh[v].at[0] + row[1] * mesh[v].at[1]
                      + row[2] * mesh[v].at[2] + row[3]);
          }
        moved[v][axis] = sum;
      }
}

void
benchmark (void)
{
  int count = bench_size (250007);
  struct vertex *mesh = INPUT (float, 8 * count, 0, 1);
  void *bones = INPUT (float, 256 * 12, -1, 1),
                       *moved = OUTPUT (float, 3 * count);
  while (bench_repeat ())
    skin (count, moved, mesh, bones);
}
