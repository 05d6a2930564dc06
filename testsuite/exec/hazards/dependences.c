/* Loops that look as if they could be fused, reordered or retried.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report reads_the_one_before threads vectors } */
KERNEL void
reads_the_one_before (int n, float *c, float *d, const float *a)
{
  for (int i = 0; i < n; i++)
    c[i] = a[i] * 3;
  for (int i = 1; i < n - 1; i++)
    d[i] = c[i - 1] + c[i + 1];
}

/* { dg-report normalise threads vectors } */
KERNEL void
normalise (int n, float *a)
{
  float top = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > top)
      top = a[i];
  for (int i = 0; i < n; i++)
    a[i] /= top;
}

/* { dg-report wraps serial reason!=null } */
KERNEL void
wraps (int n, int *a)
{
  for (int i = 0; i < n; i++)
    a[(unsigned char)(i + 200)] = i;
}

/* { dg-report once threads vectors calls.cpu==1 } */
KERNEL void
once (int n, int *a)
{
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *c = TEST_ZEROS (float, N), *d = TEST_ZEROS (float, N);
  reads_the_one_before (N, c, d, TEST_ARRAY (float, N, -1, 1));
  normalise (N, d);
  TEST_PRINT (c, N);
  TEST_PRINT (d, N);

  int *a = TEST_ZEROS (int, 256);
  wraps (300, a);
  once (256, a);
  TEST_PRINT (a, 256);
}
