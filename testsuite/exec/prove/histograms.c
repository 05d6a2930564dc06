/* Integer histograms run in parallel; float ones keep their order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report bytes threads } */
KERNEL void
bytes (long n, unsigned *counts, const unsigned char *data)
{
  for (long i = 0; i < n; i++)
    counts[data[i]]++;
}

/* { dg-report weighted threads } */
KERNEL void
weighted (int n, long *sums, const int *bin, const unsigned char *weight)
{
  for (int i = 0; i < n; i++)
    sums[bin[i]] += weight[i];
}

/* { dg-report in_floats serial reason!=null } */
KERNEL void
in_floats (int n, float *sums, const int *bin)
{
  for (int i = 0; i < n; i++)
    sums[bin[i]] += 1.0f / (i + 1);
}

int
main (void)
{
  enum
  {
    N = 10007
  };
  unsigned char *data = TEST_ARRAY (unsigned char, N, 0, 256);
  unsigned *counts = TEST_ARRAY (unsigned, 256, 0, 9);
  bytes (N, counts, data);
  TEST_PRINT (counts, 256);

  /* The bins that are used, and no more.  */
  counts = TEST_ZEROS (unsigned, 100);
  bytes (N, counts, TEST_ARRAY (unsigned char, N, 0, 100));
  TEST_PRINT (counts, 100);

  int *bin = TEST_ARRAY (int, N, 0, 41);
  long *sums = TEST_ARRAY (long, 41, -9, 9);
  float *floats = TEST_ZEROS (float, 41);
  weighted (N, sums, bin, data);
  in_floats (N, floats, bin);
  TEST_PRINT (sums, 41);
  TEST_PRINT (floats, 41);
}
