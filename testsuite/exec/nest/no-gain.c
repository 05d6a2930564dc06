/* Without threads, a loop that has no vector form is left alone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DISABLE=threads } */

#include "test.h"

/* { dg-report thirds original reason==no-gain } */
KERNEL void
thirds (int n, long double *y)
{
  for (int i = 0; i < n; i++)
    y[i] /= 3;
}

int
main (void)
{
  long double y[100] = { [99] = 1 };
  thirds (100, y);
  printf ("%La\n", y[99]);
}
