/* Helpers in another file of the program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "calls.h"

double table[TABLE_SIZE];
int errors;

static double
cube (double x)
{
  return x * x * x;
}

double
bend (double x)
{
  return x / (1 + (x < 0 ? -cube (x) : x));
}

double
look_up (int index)
{
  return table[index & (TABLE_SIZE - 1)];
}

double
tick (double x)
{
  static double last;
  return last = last / 2 + bend (x);
}

short
narrow (signed char code, float x)
{
  return (short)(code * 3 + (x > 0));
}

struct pair
rotate (struct pair p, double by)
{
  p.first *= by;
  return (struct pair){ p.second, p.first };
}

_Complex double
square (_Complex double z)
{
  return z * z;
}

void
fill_row (double *row, int length, double x)
{
  for (int i = 0; i < length; i++)
    row[i] = x + i;
}

double
peek (const double *array, long index)
{
  return array[index];
}

void
halve (double *to, const double *from, int length)
{
  if (length == 1)
    *to = *from / 2;
  if (length <= 1)
    return;
  halve (to, from + length / 2, length - length / 2);
  halve (to + length - length / 2, from, length / 2);
  to[0] += to[length - 1];
}

int
triangle (int n)
{
  return n <= 0 ? 0 : n + triangle (n - 1) % 1000;
}

int
compare_doubles (const void *left, const void *right)
{
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

int
compare_by_table (const void *left, const void *right)
{
  return table[7] > 0 ? compare_doubles (left, right)
                      : compare_doubles (right, left);
}
