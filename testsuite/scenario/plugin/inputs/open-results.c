/* Loops whose results GCC's optimisations could change.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <complex.h>
#include <math.h>

enum
{
  N = 512
};

KERNEL void
complex_products (int n, double complex *restrict z,
                  const double complex *restrict a)
{
  for (int i = 0; i < n; i++)
    z[i] = a[i] * a[n - 1 - i];
}

static double
product (double left, double right)
{
  return left * right;
}

KERNEL void
pairs (long n, double *restrict z, const double *restrict a,
       const double *restrict b)
{
  for (long i = 0; i < n; i++)
    {
      z[2 * i] = product (a[2 * i], b[2 * i]) - a[2 * i + 1] * b[2 * i + 1];
      z[2 * i + 1]
          = product (a[2 * i], b[2 * i + 1]) + a[2 * i + 1] * b[2 * i];
    }
}

#ifdef WITH_CLONES
KERNEL __attribute__ ((target_clones ("arch=haswell", "fma", "default")))
#elif defined WITH_TARGET
KERNEL __attribute__ ((target ("fma")))
#else
KERNEL
#endif
void
axpy (int n, double *y, const double *x, double a)
{
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

KERNEL void
quotients (int n, double *y, const double *x, double d)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] / d + x[i + 1] / d + x[i + 2] / d;
}

KERNEL void
zeros (int n, double *y, const double *x, double low)
{
  for (int i = 0; i < n; i++)
    y[i] = fmin (fmax (low, x[i]), 1) + fmax (x[i], low)
           + (x[i] < low ? x[i] : low);
}

static double
density (double x, double shape)
{
  return pow (x, shape - 1) / tgamma (shape);
}

/* GCC comes to know the arguments by inlining, and by unrolling.  */
KERNEL static void
folded (int n, double *y, const double *x, double shape)
{
  double local = 1.7;
  for (int i = 0; i < n; i++)
    {
      y[i] = density (x[i] + 2, 3.3) + density (x[i] + 2, 3) + tgamma (shape)
             + tgamma (local * 3) + __builtin_powi (x[i], (int)shape)
             + creal (cexp (shape * I + 1));
      for (int k = 1; k < 3; k++)
        y[i] += x[i] * tgamma (k * 3.3);
    }
}

int
main (void)
{
  double *x = TEST_ARRAY (double, 2 * N, -1, 1),
                          *y = TEST_ZEROS (double, 2 * N);
  complex_products (N, (double complex *)y, (double complex *)x);
  TEST_PRINT (y, 2 * N);
  pairs (N, y, x, TEST_ARRAY (double, 2 * N, -1, 1));
  TEST_PRINT (y, 2 * N);
  axpy (N, y, x, 1.37);
  TEST_PRINT (y, N);
  quotients (N, y, x, 1.37);
  TEST_PRINT (y, N);
  folded (N, y, x, 5.1);
  TEST_PRINT (y, N);
  folded (N, y, x, 6.6);
  TEST_PRINT (y, N);

  static const uint64_t odd[]
      = { 0, UINT64_C (1) << 63, 0x7ff8000000000000, 0x7ff4000000000000 };
  for (int i = 0; i < N; i++)
    __builtin_memcpy (&x[i], &odd[i % 4], sizeof *x);
  for (int i = 0; i < 2; i++)
    {
      zeros (N, y, x, x[i]);
      TEST_PRINT (y, N);
    }
}
