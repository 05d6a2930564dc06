/* Calls of kernels are fused, and a temporary is stored only if it is read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

KERNEL void
square (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] * x[i];
}

KERNEL void
add (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

/* { dg-report freed threads plan~fused {plan~not stored} } */
/* { dg-cuda freed cuda } */
KERNEL void
freed (int n, float *y, const float *x)
{
  float *t = malloc (n * sizeof *t);
  square (n, t, x);
  add (n, y, t);
  free (t);
}

/* { dg-report read_later threads plan~fused {plan!~not stored} } */
KERNEL float
read_later (int n, float *y, const float *x)
{
  float *t = malloc (n * sizeof *t);
  square (n, t, x);
  add (n, y, t);
  float middle = t[n / 2];
  free (t);
  return middle;
}

/* { dg-report by_another_name threads {plan!~not stored} } */
KERNEL void
by_another_name (int n, float *y, const float *x, float **name)
{
  float *t = *name = malloc (n * sizeof *t);
  square (n, t, x);
  for (int i = 0; i < n; i++)
    y[i] += name[0][n - 1 - i];
  free (t);
}

int
main (void)
{
  int n = 5003;
  float *x = TEST_ARRAY (float, n, -1, 1), *y = TEST_ZEROS (float, n), *name;
  freed (n, y, x);
  printf ("%a\n", read_later (n, y, x));
  by_another_name (n, y, x, &name);
  TEST_PRINT (y, n);
}
