/* The rows are apart when the nest starts, but it points them all at one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 200
};

/* { dg-report share_then_update cpu } */
KERNEL void
share_then_update (int steps, int n, double **rows)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          rows[i][j] = rows[i][j] / 2 + i;
      for (int i = 1; i < n; i++)
        rows[i] = rows[0];
    }
}

int
main (void)
{
  double *rows[N];
  for (int i = 0; i < N; i++)
    rows[i] = TEST_ARRAY (double, N, -1, 1);
  share_then_update (40, N, rows);
  TEST_PRINT (rows[0], N);
}
