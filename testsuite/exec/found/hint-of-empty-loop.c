/* A hint was loaded although no iteration ran, and the table did not exist.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report add_above calls.cpu>=1 } */
KERNEL void
add_above (long n, long m, double **a, double **b, const double *c)
{
  for (long i = 1; i < n - 1; i++)
    for (long j = 1; j < m - 1; j++)
      {
        double left = a[i][j - 1] + a[i - 1][j - 1] + c[j];
        double diagonal = b[i - 1][j - 1] + b[i][j];
        if (a[i][j] <= diagonal)
          a[i][j] = b[i - 1][j - 1];
        else
          a[i][j] = left;
        b[i][j] = i == 1 ? a[i - 1][j - 1] : b[i][j - 1] + b[i - 1][j] + left;
      }
}

int
main (void)
{
  /* It starts at a guard page.  */
  double **nothing = (double **)TEST_ZEROS (double *, 1) + 1;
  add_above (24, 1, nothing, nothing + 1, NULL);

  double *all = TEST_ARRAY (double, 2 * 40 * 50, -1, 1), *rows[2 * 40];
  for (int i = 0; i < 2 * 40; i++)
    rows[i] = all + i * 50;
  add_above (40, 50, rows, rows + 40, TEST_ARRAY (double, 50, -1, 1));
  TEST_PRINT (all, 2 * 40 * 50);
}
