/* Rows that are found through pointers are inspected before they are shared
   out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define ADD(name)                                                             \
  KERNEL void name (int n, double **c, double **a)                            \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      for (int j = 0; j < n; j++)                                             \
        c[i][j] = c[i][j] / 2 + a[i][j];                                      \
  }

/* { dg-report apart threads vectors } */
ADD (apart)
/* Only the loops along the rows are still parallel.  */
/* { dg-report repeated_row vectors reason==overlap variants~levels } */
ADD (repeated_row)
/* { dg-report shared_row vectors reason==overlap variants~levels } */
ADD (shared_row)

/* { dg-report swapped threads vectors } */
KERNEL void
swapped (int steps, int n, double **now, double **next)
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          next[i][j]
              = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1])
                / 4;
      double **old = now;
      now = next;
      next = old;
    }
}

/* { dg-report product threads vectors } */
KERNEL void
product (int n, double **c, double **a, double **b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        c[i][j] = 0;
        for (int k = 0; k < n; k++)
          c[i][j] += a[i][k] * b[k][j];
      }
}

enum
{
  N = 37
};

static double **
new_rows (void)
{
  double **rows = TEST_ZEROS (double *, N);
  for (int i = 0; i < N; i++)
    rows[i] = TEST_ARRAY (double, N, -1, 1);
  return rows;
}

int
main (void)
{
  double **a = new_rows (), **b = new_rows (), **c = new_rows ();
  apart (N, b, a);
  swapped (5, N, a, b);
  product (N, c, a, b);
  b[N - 2] = b[3];
  repeated_row (N, b, c);
  a[5] = c[N - 1];
  shared_row (N, c, a);
  for (int i = 0; i < N; i++)
    {
      TEST_PRINT (a[i], N);
      TEST_PRINT (b[i], N);
      TEST_PRINT (c[i], N);
    }
}
