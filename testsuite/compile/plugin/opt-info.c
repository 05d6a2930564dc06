/* GCC's dumps, and -fopt-info, carry the remarks too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O2 -fopt-info-loop-optimized-missed" } */

#include <davit.h>

void report (int);

DAVIT_KERNEL void
step (int n, int *a)
{
  for (int t = 0; t < 10; t++)
    {
      for (int i = 0; i < n; i++)
        a[i] += t;
      report (t);
    }
}

/* clang-format off */
/* { dg-final { scan-dump messages ":13:\[0-9\]+: missed: davit: loop not" } } */
/* { dg-final { scan-dump messages ":15:\[0-9\]+: optimized: davit: loop" } } */
