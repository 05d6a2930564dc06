/* Only the second nest divides a wide value, and the first has written by
   then.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report two_nests cpu threads compiles==2 reason==null } */
KERNEL void
two_nests (long n, long first, long *out)
{
  for (long i = 0; i < n; i++)
    out[i] = i;
  for (long i = 0; i < n; i++)
    out[i] += (first * n + i) / 7;
}

int
main (void)
{
  long *out = TEST_ZEROS (long, 1001);
  two_nests (1001, 100000001, out);
  TEST_PRINT (out, 1001);
}
