/* Least and greatest values, and where they are: ties, zeros and NaNs go as in
   the source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <math.h>

/* { dg-report range threads vectors } */
KERNEL int
range (int n, const short *a)
{
  short low = 0, high = 0;
  for (int i = 0; i < n; i++)
    {
      if (a[i] < low)
        low = a[i];
      high = a[i] > high ? a[i] : high;
    }
  return high - low;
}

/* { dg-report greatest threads vectors } */
KERNEL float
greatest (int n, const float *a)
{
  float top = a[0];
  for (int i = 1; i < n; i++)
    if (a[i] > top)
      top = a[i];
  return top;
}

/* { dg-report first_least threads } */
KERNEL int
first_least (int n, const float *a)
{
  int where = -1;
  float least = INFINITY;
  for (int i = 0; i < n; i++)
    if (a[i] < least)
      {
        least = a[i];
        where = i;
      }
  return where;
}

/* { dg-report last_least threads } */
KERNEL int
last_least (int n, const float *a)
{
  int where = -1;
  float least = INFINITY;
  for (int i = 0; i < n; i++)
    if (a[i] <= least)
      {
        least = a[i];
        where = i;
      }
  return where;
}

/* { dg-report last_match threads } */
KERNEL int
last_match (int n, const float *a, float key)
{
  int where = -1;
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      where = i;
  return where;
}

enum
{
  N = 1003
};

static void
show (const float *a)
{
  float top = greatest (N, a);
  printf ("%a %d %d %d %d\n", isnan (top) ? 99 : top, first_least (N, a),
          last_least (N, a), last_match (N, a, -2), last_match (N, a, 7));
}

int
main (void)
{
  printf ("%d\n", range (N, TEST_ARRAY (short, N, -30000, 30000)));
  float *a = TEST_ZEROS (float, N);
  for (int i = 0; i < N; i++)
    a[i] = -1.0f - test_random () % 4;
  show (a);
  /* Of two zeros, the first stays.  */
  a[31] = -0.0f, a[32] = a[700] = 0;
  show (a);
  for (int i = 1; i < N; i += 3)
    a[i] = NAN;
  show (a);
  a[0] = NAN;
  show (a);
}
