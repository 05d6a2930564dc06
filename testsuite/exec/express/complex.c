/* Complex numbers, with infinities and NaNs among them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <complex.h>
#include <math.h>

#include "test.h"

static const double specials[] = { 0, -2.5, 1e300, INFINITY, -INFINITY, NAN };

enum
{
  KINDS = sizeof specials / sizeof *specials,
  N = KINDS * KINDS * KINDS * KINDS
};

/* { dg-report multiply threads vectors } */
KERNEL void
multiply (int n, double complex *z, const double complex *x,
          const double complex *y)
{
  for (int i = 0; i < n; i++)
    z[i] = x[i] * y[i];
}

/* { dg-report divide threads } */
KERNEL void
divide (int n, double complex *z, const double complex *x,
        const double complex *y)
{
  for (int i = 0; i < n; i++)
    z[i] = x[i] == y[i] ? 1 : x[i] / y[i];
}

/* { dg-report spectrum threads } */
KERNEL void
spectrum (int n, float *power, const float complex *x, float complex gain)
{
  for (int k = 0; k < n; k++)
    {
      float complex sum = 0;
      for (int t = 0; t < n; t++)
        sum += conjf (x[t]) * cexpf (-2 * I * (float)(k * t) / n);
      power[k] = cabsf (sum * gain) - cimagf (-sum);
    }
}

/* { dg-report gaussian threads } */
KERNEL _Complex int
gaussian (int n, const int *x)
{
  _Complex int sum = 0;
  for (int i = 0; i < n; i++)
    {
      _Complex int z = x[i];
      __imag__ z = i;
      sum += z * z;
    }
  return sum;
}

/* Which NaN comes out is not kept.  */
static void
print_without_nans (double complex *z)
{
  double *parts = (double *)z;
  for (int i = 0; i < 2 * N; i++)
    parts[i] = isnan (parts[i]) ? 12345 : parts[i];
  TEST_PRINT (z, N);
}

int
main (void)
{
  double complex *x = (double complex *)TEST_ARRAY (double, 2 * N, -9, 9);
  double complex *y = (double complex *)TEST_ARRAY (double, 2 * N, -9, 9);
  double complex *z = TEST_ZEROS (double complex, N);
  for (int round = 0; round < 2; round++)
    {
      multiply (N, z, x, y);
      print_without_nans (z);
      divide (N, z, x, y);
      print_without_nans (z);
      for (int i = 0; i < N; i++)
        {
          int j = i / (KINDS * KINDS);
          x[i] = CMPLX (specials[i % KINDS], specials[i / KINDS % KINDS]);
          y[i] = CMPLX (specials[j % KINDS], specials[j / KINDS]);
        }
    }

  float *power = TEST_ZEROS (float, 67);
  spectrum (67, power,
            (float complex *)TEST_ARRAY (float, 2 * 67, -1, 1), 0.5f - 2 * I);
  TEST_PRINT (power, 67);
  _Complex int sum = gaussian (N, TEST_ARRAY (int, N, -99, 99));
  TEST_PRINT (&sum, 1);
}
