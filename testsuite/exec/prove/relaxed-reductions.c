/* Relaxed float sums and products run in parallel.  These are exact in any
   order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define RELAXED __attribute__ ((davit_kernel ("relaxed")))

/* { dg-report dot threads vectors } */
RELAXED float
dot (int n, const float *a, const float *b)
{
  float total = 3;
  for (int i = 0; i < n; i++)
    total += a[i] * b[i];
  return total;
}

/* { dg-report product threads vectors } */
RELAXED double
product (int n, const float *a)
{
  double total = 3;
  for (int i = 0; i < n; i++)
    total *= a[i] > 4 ? 2 : 0.5;
  return total;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *a = TEST_ZEROS (float, N);
  for (int i = 0; i < N; i++)
    a[i] = test_random () % 10;
  printf ("%a %a\n", dot (N - 1, a, a + 1), product (N, a));
}
