/* Moving the stars.
   SPDX-License-Identifier: MIT  */

#include <math.h>

#include "galaxy.h"

void
advance (int count, struct star *stars, float time)
{
  for (int i = 0; i < count; i++)
    {
      float ax = 0, ay = 0;
      for (int j = 0; j < count; j++)
        {
          float dx = stars[j].x - stars[i].x, dy = stars[j].y - stars[i].y;
          float square = dx * dx + dy * dy + 0.01f;
          float pull = stars[j].mass / (square * sqrtf (square));
          ax += pull * dx;
          ay += pull * dy;
        }
      stars[i].vx += time * ax;
      stars[i].vy += time * ay;
    }
  for (int i = 0; i < count; i++)
    {
      stars[i].x += time * stars[i].vx;
      stars[i].y += time * stars[i].vy;
    }
}
