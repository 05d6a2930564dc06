/* Branches and inner loops run under masks, and what the source guards stays
   guarded.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report branches threads vectors } */
KERNEL void
branches (int n, float *a)
{
  for (int i = 0; i < n; i++)
    if (a[i] > 0.5f)
      a[i] -= 1;
    else if (a[i] < 0)
      a[i] *= a[i];
}

/* { dg-report collatz threads vectors } */
KERNEL void
collatz (int n, int *steps)
{
  for (int i = 0; i < n; i++)
    {
      int count = 0;
      for (unsigned x = i + 1; x != 1; count++)
        x = x % 2 ? 3 * x + 1 : x / 2;
      steps[i] = count;
    }
}

/* { dg-report guarded_load threads vectors } */
KERNEL void
guarded_load (int n, float *y, const float *x, const int *valid)
{
  for (int i = 0; i < n; i++)
    y[i] = valid[i] ? x[i] : -1;
}

/* { dg-report guarded_store threads vectors } */
KERNEL void
guarded_store (int n, int *y, const int *valid)
{
  for (int i = 0; i < n; i++)
    if (valid[i])
      y[i] += i;
}

/* { dg-report guarded_bytes threads vectors } */
KERNEL void
guarded_bytes (int n, unsigned char *y, const int *valid)
{
  for (int i = 0; i < n; i++)
    if (valid[i])
      y[i] += i;
}

/* { dg-report guarded_division threads vectors } */
KERNEL void
guarded_division (int n, int *a, const int *divisor)
{
  for (int i = 0; i < n; i++)
    if (divisor[i] > 0)
      a[i] /= divisor[i];
}

/* { dg-report guarded_pointer threads vectors } */
KERNEL void
guarded_pointer (int n, float *y, const float *bias)
{
  for (int i = 0; i < n; i++)
    y[i] = bias ? y[i] + bias[i] : y[i] * 2;
}

int
main (void)
{
  enum
  {
    N = 1003,
    VALID = 501
  };
  float *a = TEST_ARRAY (float, N, -1, 1);
  int *steps = TEST_ZEROS (int, N);
  branches (N, a);
  guarded_pointer (N, a, NULL);
  TEST_PRINT (a, N);
  collatz (N, steps);
  TEST_PRINT (steps, N);

  /* The short arrays end at a guard page.  */
  int *valid = TEST_ZEROS (int, N);
  TEST_FILL (valid, VALID, 0, 3);
  unsigned char *bytes = TEST_ZEROS (unsigned char, VALID);
  guarded_load (N, a, TEST_ARRAY (float, VALID, -1, 1), valid);
  guarded_bytes (N, bytes, valid);
  int *words = TEST_ZEROS (int, VALID);
  guarded_store (N, words, valid);
  TEST_PRINT (words, VALID);
  TEST_PRINT (a, N);
  TEST_PRINT (bytes, VALID);

  steps[N - 1] = INT32_MIN, valid[N - 1] = -1;
  guarded_division (N, steps, valid);
  TEST_PRINT (steps, N);
}
