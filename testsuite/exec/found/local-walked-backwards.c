/* A backward walk's address steps out of a local array before its constant is
   added.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report backwards vectors } */
KERNEL void
backwards (int n, float *out, const float *y)
{
  for (int i = 0; i < n; i++)
    {
      float local[20] = { 1 };
      for (int k = 19; k >= 0; k--)
        local[k] = local[i % 20] / 2 + y[k];
      for (int k = 0; k < 20; k++)
        out[i] -= local[k];
    }
}

int
main (void)
{
  enum
  {
    N = 37
  };
  float *out = TEST_ZEROS (float, N);
  backwards (N, out, TEST_ARRAY (float, 20, -1, 1));
  TEST_PRINT (out, N);
}
