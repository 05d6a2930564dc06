/* Complex products, whose care for infinities is kept out of the way.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <complex.h>
#include <math.h>

#include "test.h"

/* { dg-report multiply threads plan~tiles plan~NaN } */
KERNEL void
multiply (int n, float complex *c, const float complex *a,
          const float complex *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float complex sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

/* { dg-report escape threads vectors plan~NaN } */
KERNEL void
escape (int n, float complex *ends, const float complex *starts)
{
  for (int i = 0; i < n; i++)
    {
      float complex z = starts[i];
      for (int k = 0; k < 50 && !(cimagf (z) > 9); k++)
        z = z * starts[i] + 0.25f;
      ends[i] = z;
    }
}

/* { dg-report each threads vectors } */
KERNEL void
each (int n, float complex *c, const float complex *a, const float complex *b)
{
  for (int i = 0; i < n; i++)
    c[i] = a[i] * b[i];
}

/* The NaN would not stay in the maximum.  */
/* { dg-report largest threads plan!~NaN } */
KERNEL void
largest (int n, float *most, const float complex *a, const float complex *b)
{
  for (int i = 0; i < n; i++)
    {
      float best = 0;
      for (int k = 0; k < n; k++)
        best = fmaxf (best, fabsf (crealf (a[i * n + k] * b[k])));
      most[i] = best;
    }
}

/* A NaN's sign and payload are not promised.  */
static void
print (float *parts, int count)
{
  for (int i = 0; i < count; i++)
    parts[i] = isnan (parts[i]) ? -123 : parts[i];
  TEST_PRINT (parts, count);
}

int
main (void)
{
  enum
  {
    N = 45,
    PARTS = 2 * N * N
  };
  float *a = TEST_ARRAY (float, PARTS, -1, 1);
  float *b = TEST_ARRAY (float, PARTS, -1, 1), *c = TEST_ZEROS (float, PARTS);
  for (int i = 6; i + 1 < PARTS; i += 842)
    {
      a[i] = b[PARTS - 2 - i] = INFINITY;
      a[i + 1] = b[PARTS - 1 - i] = NAN;
    }
  multiply (N, (void *)c, (void *)a, (void *)b);
  print (c, PARTS);
  escape (N * N, (void *)c, (void *)a);
  print (c, PARTS);
  each (N * N, (void *)c, (void *)a, (void *)b);
  print (c, PARTS);
  largest (N, c, (void *)a, (void *)b);
  print (c, N);
}
