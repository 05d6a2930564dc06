/* Lets a disc of stars turn for a while, and writes it as a PGM picture.
   SPDX-License-Identifier: MIT  */

#include "galaxy.h"

#include <math.h>
#include <stdio.h>

enum
{
  STARS = 2000,
  STEPS = 60,
  SIDE = 400
};

int
main (void)
{
  static struct star stars[STARS];
  static float pixels[SIDE * SIDE];
  for (int i = 0; i < STARS; i++)
    {
      float radius = sqrtf ((float)(i + 1) / STARS), angle = 2.4f * (float)i;
      float x = radius * cosf (angle), y = radius * sinf (angle);
      stars[i] = (struct star){ x, y / 2, -y, x, 1.f / STARS };
    }
  for (int step = 0; step < STEPS; step++)
    advance (STARS, stars, 0.02f);
  paint (STARS, stars, SIDE, pixels);
  printf ("P5 %d %d 255\n", SIDE, SIDE);
  for (int i = 0; i < SIDE * SIDE; i++)
    putchar ((int)(255 * pixels[i]));
}
