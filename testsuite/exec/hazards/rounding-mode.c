/* A variant is not used under a rounding mode for which it was not folded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <fenv.h>

/* { dg-report reciprocal calls.cpu==2 calls.original==1 threads } */
KERNEL __attribute__ ((noipa, davit_constexpr ("k"))) void
reciprocal (int n, float *a, int k)
{
  for (int i = 0; i < n; i++)
    a[i] = 1.f / k + a[i] / 7;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  static const int modes[] = { FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST };
  float *a = TEST_ARRAY (float, N, -1, 1);
  for (int k = 0; k < 3; k++)
    {
      fesetround (modes[k]);
      reciprocal (N, a, 3);
      TEST_PRINT (a, N);
    }
}
