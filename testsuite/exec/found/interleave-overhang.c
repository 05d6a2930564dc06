/* With few lanes and a wide step, more than one load could pass the last
   field.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-env DAVIT_CPU=x86-64-v3 } */

/* { dg-report first_field vectors } */
KERNEL void
first_field (long n, double *out, const double (*rows)[8])
{
  for (long i = 0; i < n; i++)
    out[i] = rows[i][0] / 3 + rows[i][1] / 7;
}

int
main (void)
{
  enum
  {
    N = 64
  };
  double *out = TEST_ZEROS (double, N);
  first_field (N, out, (void *)TEST_ARRAY (double, 8 * (N - 1) + 2, -1, 1));
  TEST_PRINT (out, N);
}
