/* sqrt and libm set errno where the source's calls do, and nowhere else.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/read-errno.c } */

#include "test.h"

#include <errno.h>
#include <math.h>

#define APART KERNEL __attribute__ ((noipa))

void print_errno (const char *after);

/* { dg-report roots threads vectors } */
APART void
roots (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = sqrtf (x[i] - 1);
}

/* { dg-report guarded_roots threads vectors } */
APART void
guarded_roots (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] >= 0 ? sqrtf (x[i]) + sqrtf (x[i] * 3) : 0;
}

/* { dg-report remainders threads } */
APART void
remainders (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = fmodf (7, x[i]);
}

/* { dg-report logarithms threads } */
APART void
logarithms (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = logf (x[i]);
}

/* { dg-report guarded_logarithms threads } */
APART void
guarded_logarithms (int n, float *y, const float *x, float never)
{
  for (int i = 0; i < n; i++)
    {
      int exponent;
      y[i] = x[i] > 0 ? logf (x[i]) : frexpf (x[i], &exponent);
      if (x[i] > 100)
        y[i] += logf (never);
    }
}

/* The logarithm leaves the inner loop, which is empty where that would fail.
   { dg-report ragged threads } */
APART void
ragged (int n, float (*y)[8], const int *counts)
{
  for (int i = 0; i < n; i++)
    {
      int count = counts[i];
      for (int j = 0; j < count; j++)
        y[i][j] = (float)j * logf ((float)count);
    }
}

/* { dg-report count_failures absent } */
APART int
count_failures (int n, float *y, const float *x)
{
  int failures = 0;
  for (int i = 0; i < n; i++)
    {
      errno = 0;
      y[i] = logf (x[i]);
      failures += errno != 0;
    }
  return failures;
}

/* { dg-report last_failure absent } */
APART int
last_failure (int n, float *y, const float *x)
{
  errno = 0;
  for (int i = 0; i < n; i++)
    y[i] = isnan (sqrtf (x[i])) + isinf (logf (fabsf (x[i])));
  return errno;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *x = TEST_ARRAY (float, N, 2, 3), *y = TEST_ZEROS (float, 8 * N);
  x[7] = NAN;
  errno = 0;
  roots (N, y, x);
  print_errno ("roots, with idle lanes");
  remainders (N, y, x);
  print_errno ("good remainders");

  x[N - 300] = -1, x[N - 299] = 0;
  roots (N, y, x);
  print_errno ("a bad root");
  remainders (N, y, x);
  print_errno ("a bad remainder");
  guarded_roots (N, y, x);
  print_errno ("guarded roots");
  guarded_logarithms (N, y, x, -1);
  print_errno ("guarded logarithms");
  logarithms (N, y, x);
  print_errno ("a pole comes last");
  x[N - 1] = -1;
  logarithms (N, y, x);
  print_errno ("a bad argument comes last");
  ragged (N, (float (*)[8])y, TEST_ARRAY (int, N, 0, 8));
  print_errno ("empty rows");
  printf ("%d failures\n", count_failures (N, y, x));
  printf ("%d last\n", last_failure (N - 1, y, x));
}
