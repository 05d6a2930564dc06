/* An offset that passes 2^64 lands just before the element that is written.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report previous serial reason!=null } */
KERNEL void
previous (unsigned *a)
{
  for (size_t i = 1; i < 500; i++)
    a[i] += *(unsigned *)((char *)a + (i + SIZE_MAX / 4) * 4);
}

/* { dg-report previous_by serial reason!=null } */
KERNEL void
previous_by (size_t n, size_t by, unsigned *a)
{
  for (size_t i = 1; i < n; i++)
    a[i] += *(unsigned *)((char *)a + (i + by) * 4);
}

int
main (void)
{
  unsigned *a = TEST_ARRAY (unsigned, 500, 0, 1000);
  previous (a);
  previous_by (500, SIZE_MAX / 4, a);
  TEST_PRINT (a, 500);
}
