/* Arguments that coincide stay parallel; other overlap does not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define SCALE(name)                                                           \
  KERNEL void name (int n, float *y, const float *x)                          \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] = 0.5f * x[i] + 1;                                                 \
  }

/* { dg-report apart threads vectors reason==null } */
SCALE (apart)
/* { dg-report touching threads vectors reason==null } */
SCALE (touching)
/* { dg-report same threads vectors reason==null } */
SCALE (same)
/* { dg-report ahead serial reason==overlap } */
SCALE (ahead)
/* { dg-report behind serial reason==overlap } */
SCALE (behind)
/* { dg-report last_element serial reason==overlap } */
SCALE (last_element)

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *a = TEST_ARRAY (float, 2 * N, -1, 1);
  float *b = TEST_ZEROS (float, N);
  apart (N, b, a);
  touching (N, a + N, a);
  same (N, a, a);
  ahead (N, a + 1, a);
  behind (N, a, a + 3);
  last_element (N, a + N - 1, a);
  TEST_PRINT (a, 2 * N);
  TEST_PRINT (b, N);
}
