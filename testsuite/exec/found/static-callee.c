/* GCC must not narrow a static function to the callers that it can see.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-options "-O3" } */

static __attribute__ ((const)) int
fibonacci (int n)
{
  return n < 2 ? n : fibonacci (n - 1) + fibonacci (n - 2);
}

/* { dg-report table threads } */
KERNEL void
table (int n, int *a)
{
  for (int i = 0; i < n; i++)
    a[i] = fibonacci (i % 9);
}

int
main (void)
{
  int *a = TEST_ZEROS (int, 67);
  table (67, a);
  TEST_PRINT (a, 67);
}
