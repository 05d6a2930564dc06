/* A loop that must stay in order does, and the report says why.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report prefix serial reason==dependence } */
KERNEL void
prefix (int n, float *a, const float *b)
{
  for (int i = 1; i < n; i++)
    a[i] = 0.9f * a[i - 1] + b[i];
}

/* { dg-report decay serial reason==recurrence } */
KERNEL void
decay (int n, float *a, const float *b)
{
  float level = 0;
  for (int i = 0; i < n; i++)
    {
      level = 0.9f * level + b[i];
      a[i] = level;
    }
}

/* { dg-report sum serial reason==float-reduction } */
KERNEL float
sum (int n, const float *a)
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

/* { dg-report product serial reason==float-reduction } */
KERNEL float
product (int n, const float *a)
{
  float total = 1;
  for (int i = 0; i < n; i++)
    total *= 1 + a[i] / 64;
  return total;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *a = TEST_ARRAY (float, N, -1, 1);
  float *b = TEST_ARRAY (float, N, -1, 1);
  prefix (N, a, b);
  decay (N, b, a);
  TEST_PRINT (a, N);
  TEST_PRINT (b, N);
  printf ("%a %a\n", sum (N, a), product (N, a));
}
