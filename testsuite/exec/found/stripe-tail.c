/* A loop of whole vectors is cut into stripes that are not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report columns threads vectors plan~stripes } */
KERNEL void
columns (int rows, double (*a)[64])
{
  for (int i = 1; i < rows; i++)
    for (int j = 0; j < 64; j++)
      a[i][j] += a[i - 1][j] / 3;
}

int
main (void)
{
  enum
  {
    COUNT = 67 * 64
  };
  double *a = TEST_ARRAY (double, COUNT, -1, 1);
  columns (67, (void *)a);
  TEST_PRINT (a, COUNT);
}
