/* Adding up the stars' light.
   SPDX-License-Identifier: MIT  */

#include <math.h>

#include "galaxy.h"

static float
glow (const struct star *star, float x, float y)
{
  float dx = star->x - x, dy = star->y - y;
  return star->mass / (1 + 900 * (dx * dx + dy * dy));
}

void
paint (int count, const struct star *stars, int side, float *pixels)
{
  float step = 3 / (float)side;
  for (int row = 0; row < side; row++)
    for (int column = 0; column < side; column++)
      {
        float light = 0;
        for (int i = 0; i < count; i++)
          light += glow (&stars[i], step * (float)column - 1.5f,
                         step * (float)row - 1.5f);
        pixels[row * side + column] = 1 - expf (-150 * light);
      }
}
