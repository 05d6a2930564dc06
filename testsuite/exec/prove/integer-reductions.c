/* Integer reductions run in parallel, exactly.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report sum threads vectors } */
KERNEL long
sum (int n, const int *a)
{
  long total = 5;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

/* { dg-report count threads vectors } */
KERNEL int
count (int n, const int *a)
{
  int found = 0;
  for (int i = 0; i < n; i++)
    if (a[i] % 3 == 0)
      found++;
  return found;
}

/* { dg-report bits threads vectors } */
KERNEL unsigned
bits (int n, const int *a)
{
  unsigned any = 0, all = -1, parity = 9, product = 3;
  for (int i = 0; i < n; i++)
    {
      any |= a[i] & 0x5555;
      all &= a[i] | 0x3333;
      parity ^= a[i];
      product *= a[i] | 1;
    }
  return any + all + parity + product;
}

/* { dg-report narrow threads vectors } */
KERNEL int
narrow (int n, const int *a)
{
  unsigned char total = 200;
  for (int i = 0; i < n; i++)
    total -= a[i];
  return total;
}

/* { dg-report in_memory threads vectors } */
KERNEL void
in_memory (int n, const int *a, long *total)
{
  for (int i = 0; i < n; i++)
    *total += a[i];
}

/* { dg-report nested threads vectors } */
KERNEL long
nested (int rows, int n, const int *a)
{
  long total = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++)
      total += (long)a[i * n + j] * j;
  return total;
}

int
main (void)
{
  enum
  {
    N = 17 * 59
  };
  int *a = TEST_ARRAY (int, N, -2e9, 2e9);
  long total = 7;
  in_memory (N, a, &total);
  printf ("%ld %d %u %d\n", sum (N, a), count (N, a), bits (N, a),
          narrow (N, a));
  printf ("%ld %ld\n", total, nested (17, 59, a));
}
