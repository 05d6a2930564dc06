/* A loop that fills the second half of a buffer also reads it, ahead of where
   it has got to.  So the buffer is not private.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report mirror cpu {plan!~line 11: threads} } */
KERNEL void
mirror (int n, int *buffer, int *y, const int *x)
{
  for (int i = 0; i < n; i++)
    {
      int sum = 0;
      for (int j = 0; j < 40; j++)
        buffer[j] = x[i] + j;
      for (int j = 0; j < 40; j++)
        {
          buffer[40 + j] = x[i] * j;
          sum += buffer[79 - j];
        }
      y[i] = sum;
    }
}

int
main (void)
{
  int *y = TEST_ZEROS (int, 1000);
  mirror (1000, TEST_ZEROS (int, 80), y, TEST_ARRAY (int, 1000, 0, 999));
  TEST_PRINT (y, 1000);
}
