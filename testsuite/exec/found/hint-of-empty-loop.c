/* A hint was loaded although no iteration ran, and the table did not exist.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report add_above calls.cpu>=1 } */
KERNEL void
add_above (long n, long m, double **a, double **b)
{
  for (long i = 1; i < n - 1; i++)
    for (long j = 1; j < m - 1; j++)
      b[i][j] += a[i - 1][j];
}

int
main (void)
{
  /* It starts at a guard page.  */
  double **nothing = TEST_ZEROS (double *, 1) + 1;
  add_above (24, 1, nothing, nothing + 1);

  double *all = TEST_ARRAY (double, 2 * 40 * 50, -1, 1), *rows[2 * 40];
  for (int i = 0; i < 2 * 40; i++)
    rows[i] = all + i * 50;
  add_above (40, 50, rows, rows + 40);
  TEST_PRINT (all, 2 * 40 * 50);
}
