/* A reduction has a chunk for each of 256 threads, and more.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_THREADS=256 } */

#include "test.h"

/* { dg-report summarise cpu threads==256 } */
KERNEL void
summarise (int n, const int *x, long *sum, short *least, int *parity)
{
  long total = 0;
  short low = 999;
  int mix = 0;
  for (int i = 0; i < n; i++)
    {
      total += x[i];
      low = (short)x[i] < low ? (short)x[i] : low;
      mix ^= x[i];
    }
  *sum = total, *least = low, *parity = mix;
}

int
main (void)
{
  /* The few results of the second lie on the stack.  */
  static const int sizes[] = { 1 << 18, 100 };
  for (int i = 0; i < 2; i++)
    {
      long sum;
      short least;
      int parity, *x = TEST_ARRAY (int, sizes[i], -30000, 30000);
      summarise (sizes[i], x, &sum, &least, &parity);
      printf ("%ld %d %d\n", sum, least, parity);
    }
}
