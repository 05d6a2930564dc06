/* _Float16, whose arithmetic is done in float.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* GCC 11 has the type only on aarch64.  */
#ifndef __FLT16_MAX__
#define _Float16 float
#endif

/* { dg-report halves threads } */
KERNEL void
halves (int n, _Float16 *y, const _Float16 *x, _Float16 a)
{
  for (int i = 0; i < n; i++)
    {
      _Float16 product = a * x[i];
      y[i] = product > y[i] ? product + y[i] / 3 : -y[i] + i;
    }
}

int
main (void)
{
  _Float16 *y = TEST_ARRAY (_Float16, 1003, -4, 4);
  halves (1003, y, TEST_ARRAY (_Float16, 1003, -4, 4), 1.7);
  TEST_PRINT (y, 1003);
}
