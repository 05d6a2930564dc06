/* Stars that pull on each other, and a picture of them.
   SPDX-License-Identifier: MIT  */

#ifndef GALAXY_H
#define GALAXY_H

struct star
{
  float x, y, vx, vy, mass;
};

void advance (int count, struct star *stars, float time);

/* Fills SIDE rows of SIDE pixels.  */
void paint (int count, const struct star *stars, int side, float *pixels);

#endif
