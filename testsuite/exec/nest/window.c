/* A window that slides with the outer loop is counted from zero, so that the
   lanes can go along that loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report window_sums threads vectors } */
KERNEL void
window_sums (int n, int radius, float *y, const float *x)
{
  for (int i = radius; i < n - radius; i++)
    {
      float sum = 0;
      for (int k = i - radius; k <= i + radius; k++)
        sum += x[k];
      y[i] = sum;
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, 1003, -1, 1), *y = TEST_ZEROS (float, 1003);
  window_sums (1003, 40, y, x);
  TEST_PRINT (y, 1003);
}
