/* libm, and the calls that GCC replaces.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define _GNU_SOURCE
#include <math.h>

#include "test.h"

enum
{
  N = 20003
};

/* { dg-report exact threads vectors } */
KERNEL void
exact (int n, double *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = sqrt (fabs (x[i])) + floorf (x[i]) * ceil (x[i]) + truncf (x[i])
           + round (x[i]) / 3 + rintf (x[i]) + fminf (x[i], 2)
           + fmax (x[i], -1) + copysign (0.1, x[i]) + fma (x[i], 0.3, 0.7)
           + (double)lrintf (x[i]) + (double)lround (x[i]);
}

/* { dg-report inexact threads } */
KERNEL void
inexact (int n, double *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = exp (x[i]) * sinf (x[i]) + cos (x[i]) + atan2 (x[i], y[i])
           + logf (fabsf (x[i])) + tanhf (x[i]) + fmod (y[i], 0.3)
           + ldexp (x[i], i & 3);
}

/* { dg-report two_results threads } */
KERNEL void
two_results (int n, double *y, const double *x)
{
  for (int i = 0; i < n; i++)
    {
      double sine, cosine, whole;
      int exponent;
      sincos (y[i], &sine, &cosine);
      y[i] = modf (x[i], &whole) * 3 + frexp (x[i], &exponent);
      y[i] += sine - cosine * whole + exponent;
    }
}

/* { dg-report classifying threads vectors } */
KERNEL void
classifying (int n, int *y, const double *x)
{
  for (int i = 0; i < n; i++)
    y[i] = isnan (x[i]) + 2 * isinf (x[i]) + 8 * !isfinite (x[i])
           + (signbit (x[i]) ? 16 : 0) + 32 * isgreater (x[i], 1)
           + 64 * !islessgreater (x[i], 0);
}

/* pow (x, 2) is not always x * x, nor cbrt (27) what GCC makes of it.  */
/* { dg-report replaced threads } */
KERNEL void
replaced (int n, double (*y)[4], const double *x)
{
  double two = 2, cube = 27;
  for (int i = 0; i < n; i++)
    {
      y[i][0] = pow (x[i], two);
      y[i][1] = pow (x[i], -1);
      y[i][2] = pow (x[i], 3);
      y[i][3] = cbrt (cube);
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, N, -9, 9);
  double *y = TEST_ZEROS (double, 4 * N), *z = TEST_ARRAY (double, N, -99, 99);
  x[0] = 2.5f, x[1] = -0.5f;
  exact (N, y, x);
  TEST_PRINT (y, N);
  inexact (N, y, x);
  TEST_PRINT (y, N);
  z[0] = -0.0, z[1] = 5e-324, z[2] = -4;
  two_results (N, y, z);
  TEST_PRINT (y, N);
  replaced (N, (double (*)[4])y, z);
  TEST_PRINT (y, 4 * N);

  int *kinds = TEST_ZEROS (int, N);
  z[3] = INFINITY, z[4] = -INFINITY, z[5] = NAN;
  classifying (N, kinds, z);
  TEST_PRINT (kinds, N);
}
