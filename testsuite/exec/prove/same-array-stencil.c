/* Arguments that coincide are not enough when a loop reads a neighbour.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report smooth calls.cpu>0 reason==dependence } */
KERNEL void
smooth (int n, float *y, const float *x)
{
  for (int i = 1; i < n; i++)
    y[i] = x[i] + 0.5f * x[i - 1];
}

/* { dg-report product calls.cpu>0 reason==dependence } */
KERNEL void
product (int n, double *c, const double *a, const double *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        double sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

int
main (void)
{
  enum
  {
    N = 37
  };
  float *x = TEST_ARRAY (float, N * N, -1, 1);
  float *y = TEST_ZEROS (float, N * N);
  smooth (N * N, y, x);
  smooth (N * N, y, y);
  TEST_PRINT (y, N * N);
  double *a = TEST_ARRAY (double, N * N, -0.2, 0.2);
  double *c = TEST_ZEROS (double, N * N);
  product (N, c, a, a);
  product (N, c, c, c);
  TEST_PRINT (c, N * N);
}
