/* A sine and a cosine of one angle, in a loop that stays scalar.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <math.h>

#include "test.h"

enum
{
  COUNT = 30011
};

/* { dg-report turn threads {plan~one sincos} } */
KERNEL __attribute__ ((noipa)) void
turn (int n, long double *y, const double *x)
{
  for (int i = 0; i < n; i++)
    y[i] = (long double)cos (x[i]) * sinf ((float)x[i])
           + (long double)sin (x[i]) * cosf ((float)x[i]);
}

int
main (void)
{
  double *x = TEST_ARRAY (double, COUNT, -1000, 1000);
  long double *y = TEST_ZEROS (long double, COUNT);
  for (int round = 0; round < 2; round++)
    {
      errno = 0;
      turn (COUNT, y, x);
      printf ("errno: %d\n", errno);
      TEST_PRINT (y, COUNT - 5);
      x[COUNT - 5] = INFINITY;
    }
}
