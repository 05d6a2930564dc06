/* Each half of a register moves whole words, but the two do not move the same
   ones.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-env DAVIT_CPU=x86-64-v3 } */

/* { dg-report every_third vectors } */
KERNEL void
every_third (int n, uint16_t *a)
{
  for (int i = 0; i < n; i += 3)
    a[i] = a[i + 1];
}

int
main (void)
{
  enum
  {
    N = 3 * 64
  };
  uint16_t *a = TEST_ARRAY (uint16_t, N, 0, 65536);
  every_third (N, a);
  TEST_PRINT (a, N);
}
