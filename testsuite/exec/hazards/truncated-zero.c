/* A small negative number that goes through an integer comes back as +0.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-env DAVIT_DISABLE=vectorise } */
/* { dg-report chop threads lanes==1 } */
KERNEL void
chop (int n, float *single, double *twice)
{
  for (int i = 0; i < n; i++)
    {
      single[i] = (float)(int)single[i];
      twice[i] = (double)(long)twice[i];
    }
}

int
main (void)
{
  float *single = TEST_ARRAY (float, 99, -2, 2);
  double *twice = TEST_ARRAY (double, 99, -2, 2);
  chop (99, single, twice);
  TEST_PRINT (single, 99);
  TEST_PRINT (twice, 99);
}
