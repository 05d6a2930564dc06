/* Loops are joined through sums along rows, and across unequal bounds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

static void
add (int n, int *y, const int *a, const int *b)
{
  for (int i = 0; i < n; i++)
    y[i] = a[i] + b[i];
}

static void
centre (int rows, int columns, int *y, const int *x)
{
  for (int i = 0; i < rows; i++)
    {
      int sum = 0;
      for (int j = 0; j < columns; j++)
        sum += x[i * columns + j];
      for (int j = 0; j < columns; j++)
        y[i * columns + j] = x[i * columns + j] - sum / columns;
    }
}

/* { dg-report by_rows threads vectors {plan~fused.*fused} } */
/* { dg-cuda by_rows cuda } */
KERNEL void
by_rows (int rows, int columns, int *y, int *t, const int *x)
{
  add (rows * columns, t, x, y);
  centre (rows, columns, y, t);
  add (rows * columns, t, y, y);
}

/* { dg-report shifted threads vectors {plan~fused} } */
/* { dg-cuda shifted cuda } */
KERNEL void
shifted (int n, int *y, int *t, const int *x)
{
  for (int i = 0; i < n - 3; i++)
    t[i] = x[i] * 2;
  for (int i = 2; i < n; i++)
    y[i] = t[i] + x[i - 1];
}

/* A row needs the one after it.  */
/* { dg-report ahead threads vectors {plan!~fused} } */
KERNEL void
ahead (int rows, int columns, int *y, int *t, const int *x)
{
  add (rows * columns, t, x, y);
  centre (rows, columns, y, t + 1);
}

static void
run (int rows, int columns)
{
  int n = rows * columns;
  int *x = TEST_ARRAY (int, n, -99, 99),
                       *y = TEST_ARRAY (int, n, -99, 99),
                                        *t = TEST_ARRAY (int, n + 1, -99, 99);
  by_rows (rows, columns, y, t, x);
  TEST_PRINT (t, n);
  shifted (n, y, t, x);
  TEST_PRINT (y, n);
  ahead (rows, columns, y, t, x);
  TEST_PRINT (y, n);
}

int
main (void)
{
  run (67, 131);
  run (40, 35);
}
