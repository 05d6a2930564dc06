/* A kernel with a helper, scoped variables, a global and two exits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

struct span
{
  float low, high;
};

static float weights[4] = { 0.1f, 0.2f, 0.3f, 0.4f };

static void
widen (struct span *span, float x)
{
  span->low = x < span->low ? x : span->low;
  span->high = x > span->high ? x : span->high;
}

KERNEL long
spread (long rounds, long n, float *y, const float *x)
{
  for (long round = 0; round < rounds; round++)
    {
      for (long i = 0; i < n; i++)
        {
          struct span span = { x[i], x[i] };
          for (long k = 1; k < 4; k++)
            widen (&span, x[i + k] * weights[k] + weights[0]);
          y[i] += span.high - span.low;
        }
      if (y[0] > 3)
        return round;
    }
  return -1;
}

int
main (void)
{
  static float x[1006], y[1003];
  for (int i = 0; i < 1006; i++)
    x[i] = (float)test_random () / 1e9f;
  printf ("%ld\n", spread (99, 1003, y, x));
  TEST_PRINT (y, 1003);
}
