/* Complex functions, which are expanded or called once.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <complex.h>
#include <math.h>

#include "test.h"

enum
{
  COUNT = 10007
};

/* { dg-report waves threads vectors {plan~in lanes} } */
KERNEL void
waves (int n, double complex *y, const double complex *x)
{
  for (int i = 0; i < n; i++)
    y[i] = cexp (x[i]);
}

/* { dg-report lengths threads vectors {plan~in lanes} } */
KERNEL void
lengths (int n, float complex *y, const float complex *x)
{
  for (int i = 0; i < n; i++)
    y[i] = cabsf (x[i]) + cexpf (x[i]);
}

/* { dg-report roots threads } */
KERNEL void
roots (int n, double complex *y, float complex *z)
{
  for (int i = 0; i < n; i++)
    {
      y[i] = csqrt (y[i]) / (z[i] + 9);
      z[i] = clogf (z[i]) / z[i];
    }
}

/* The sign of a NaN is free.  */
static void
print_parts (const double *wide, const float *narrow)
{
  double *all = TEST_ZEROS (double, 4 * COUNT);
  for (long i = 0; i < 2L * COUNT; i++)
    {
      all[2 * i] = isnan (wide[i]) ? 99 : wide[i];
      all[2 * i + 1] = isnan (narrow[i]) ? 99 : narrow[i];
    }
  TEST_PRINT (all, 4 * COUNT);
}

int
main (void)
{
  static const double rare[]
      = { 0,     -0.0, 1e-310, 1e-40,    39.9,      -40.1, 88.9,
          709.9, -745, 1e30,   INFINITY, -INFINITY, NAN };
  const long kinds = sizeof rare / sizeof *rare;
  double *x = TEST_ARRAY (double, 2 * COUNT, -45, 45);
  float *u = TEST_ARRAY (float, 2 * COUNT, -45, 45);
  for (long i = 0; i < kinds * kinds; i++)
    {
      u[50 * i] = (float)(x[50 * i] = rare[i / kinds]);
      u[50 * i + 1] = (float)(x[50 * i + 1] = rare[i % kinds]);
    }
  double *y = TEST_ZEROS (double, 2 * COUNT);
  float *v = TEST_ZEROS (float, 2 * COUNT);
  waves (COUNT, (double complex *)y, (double complex *)x);
  lengths (COUNT, (float complex *)v, (float complex *)u);
  print_parts (y, v);
  roots (COUNT, (double complex *)y, (float complex *)v);
  print_parts (y, v);
}
