/* Calls that keep their order, beside work that need not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-interposed "libc's functions" } */

#include <math.h>

#include "test.h"

enum
{
  COUNT = 1003
};

/* { dg-report noise threads vectors plan~distributed } */
KERNEL void
noise (int n, double *y)
{
  for (int i = 0; i < n; i++)
    {
      double u = drand48 () + 1e-9, v = drand48 ();
      y[i] = sqrt (-2 * log (u)) * cos (6.28 * v);
    }
}

/* { dg-report escapes threads vectors plan~distributed } */
KERNEL void
escapes (int n, const double *x)
{
  for (int i = 0; i < n; i++)
    {
      double z = x[i];
      int count = 0;
      for (; count < 99 && z * z < 4; count++)
        z = z * z - 1.9 + x[i] / 8;
      printf ("%d %s%a\n", i, "ends at ", z);
      putchar ('a' + count % 26);
    }
}

/* The calls stay in one loop.  */
/* { dg-report both cpu } */
KERNEL void
both (int n, double *y)
{
  for (int i = 0; i < n; i++)
    {
      y[i] = exp (sin (y[i])) + cos (log (y[i] * y[i] + 2));
      if (lrand48 () % 2)
        printf ("%a\n", y[i] * drand48 ());
    }
}

int
main (void)
{
  double *y = TEST_ZEROS (double, COUNT);
  noise (COUNT, y);
  escapes (COUNT, y);
  both (COUNT, y);
  TEST_PRINT (y, COUNT);
}
