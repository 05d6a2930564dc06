/* Two gathers from one place, with a store between them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report twice vectors } */
KERNEL void
twice (int n, float *a)
{
  for (int i = 0; i < n; i++)
    {
      float local[4] = { 1 };
      for (int k = 0; k < 4; k++)
        local[k] = a[i] / (k + 3) - local[i % 4];
      a[i] = local[0] + local[1] + local[2] + local[3];
    }
}

int
main (void)
{
  enum
  {
    N = 67
  };
  float *a = TEST_ARRAY (float, N, -1, 1);
  twice (N, a);
  TEST_PRINT (a, N);
}
