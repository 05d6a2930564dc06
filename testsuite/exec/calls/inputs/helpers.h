/* Functions in a file of their own, which is not marked.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TEST_HELPERS_H
#define DAVIT_TEST_HELPERS_H

struct point
{
  float x, y, z;
};

struct grid
{
  long rows, columns;
  double *cells;
};

double spring (double);
double softer (double);
double remember (double);
struct point cross (struct point, struct point);
double grid_get (const struct grid *, long row, long column);
void ramp (float *row, int length, float start);
void reverse (float *to, const float *from, int length);
int ascending (const void *, const void *);

#endif
