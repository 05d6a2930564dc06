/* The special arguments that relaxed kernels keep from libmvec.  The others
   here have results that no approximation misses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

#define RELAXED __attribute__ ((davit_kernel ("relaxed")))

enum
{
  COUNT = 1003
};

/* { dg-report powers threads vectors } */
RELAXED void
powers (int n, float *e, float *l, float *p, const float *x, const float *y)
{
  for (int i = 0; i < n; i++)
    {
      e[i] = expf (x[i]);
      l[i] = logf (e[i]);
      p[i] = powf (copysignf (e[i], y[i]), 1 - 2 * (float)(i % 2));
    }
}

int
main (void)
{
  static const float arguments[] = { 0, -INFINITY, -1e9f, -105, INFINITY };
  float *x = TEST_ZEROS (float, COUNT),
            *e = TEST_ZEROS (float, COUNT),
                             *l = TEST_ZEROS (float, COUNT),
                                              *p = TEST_ZEROS (float, COUNT);
  for (int i = 0; i < COUNT; i++)
    x[i] = arguments[test_random () % 5];
  powers (COUNT, e, l, p, x, TEST_ARRAY (float, COUNT, -1, 1));
  TEST_PRINT (e, COUNT);
  TEST_PRINT (l, COUNT);
  TEST_PRINT (p, COUNT);
}
