/* A libm call stays a call when its argument is specialised: GCC folds it to
   other bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <math.h>

/* { dg-report roots threads calls.original==0 } */
KERNEL __attribute__ ((noipa, davit_constexpr ("k"))) void
roots (int n, double *a, int k)
{
  for (int i = 0; i < n; i++)
    a[i] = cbrt (k) * i + tanhf (1.f / k);
}

int
main (void)
{
  enum
  {
    N = 67
  };
  double *a = TEST_ZEROS (double, N);
  for (int k = 2; k < 7; k++)
    {
      roots (N, a, k);
      TEST_PRINT (a, N);
    }
}
