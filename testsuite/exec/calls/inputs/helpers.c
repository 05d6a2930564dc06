/* Functions in a file of their own, which is not marked.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "helpers.h"

#include <stdio.h>

static const double stiffness[] = { 0.3, 0.02, 0.001 };

static double
series (double s)
{
  return stiffness[0] + s * (stiffness[1] + s * stiffness[2]);
}

double
spring (double d)
{
  return d * series (d * d);
}

double
softer (double d)
{
  return spring (d / 3);
}

double
remember (double x)
{
  static double last;
  return last = last / 2 + x;
}

struct point
cross (struct point a, struct point b)
{
  return (struct point){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                         a.x * b.y - a.y * b.x };
}

double
grid_get (const struct grid *it, long row, long column)
{
  if (row >= it->rows || column >= it->columns)
    {
      printf ("no cell %ld, %ld\n", row, column);
      return 0;
    }
  return it->cells[row * it->columns + column];
}

void
ramp (float *row, int length, float start)
{
  for (int i = 0; i < length; i++)
    row[i] = row[i] / 2 + start + (float)i;
}

void
reverse (float *to, const float *from, int length)
{
  if (length == 1)
    *to += *from;
  else if (length > 1)
    {
      reverse (to, from + length / 2, length - length / 2);
      reverse (to + (length - length / 2), from, length / 2);
    }
}

int
ascending (const void *left, const void *right)
{
  float a = *(const float *)left, b = *(const float *)right;
  return (a > b) - (a < b);
}
