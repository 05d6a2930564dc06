/* Loops whose dependences all involve one iteration.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* Negative cycles make row and column k change while they are read.  */
/* { dg-report paths threads vectors } */
KERNEL void
paths (int n, float d[n][n])
{
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] + d[k][j] < d[i][j])
          d[i][j] = (d[i][k] + d[k][j]) / 2;
}

/* { dg-report relative cpu threads vectors } */
KERNEL __attribute__ ((davit_dynamic (3))) int
relative (int first, int end, int k, int *a)
{
  int total = 0;
  for (int i = first; i < end; i++)
    total += a[i] += a[k] / 2;
  return total;
}

/* Two iterations stand out here.  */
/* { dg-report two_pivots serial } */
KERNEL void
two_pivots (int n, int *a)
{
  for (int i = 0; i < n; i++)
    a[i] += a[n / 2] - a[n / 3];
}

int
main (void)
{
  enum
  {
    N = 67
  };
  float *d = TEST_ARRAY (float, N *N, -1, 9);
  paths (N, (void *)d);
  TEST_PRINT (d, N * N);

  int *a = TEST_ARRAY (int, 1003, -99, 99);
  const int pivots[] = { 0, 99, 100, 101, 500, 899, 900, 1002 };
  for (unsigned i = 0; i < sizeof pivots / sizeof *pivots; i++)
    printf ("%d\n", relative (100, 900, pivots[i], a));
  two_pivots (1003, a);
  TEST_PRINT (a, 1003);
}
