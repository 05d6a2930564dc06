/* The commonest routines of libm, on usual arguments with a few rare
   ones among them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-D_GNU_SOURCE" } */

#include <errno.h>
#include <math.h>

#include "test.h"

enum
{
  COUNT = 3001
};

#define APPLY(name, type, value)                                              \
  KERNEL __attribute__ ((noipa)) void name (int n, type *y, const type *x)    \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] = (value);                                                         \
  }

/* { dg-report exp_f threads {plan~expf in lanes} } */
APPLY (exp_f, float, expf (x[i]))
/* { dg-report exp_d threads {plan~exp in lanes} } */
APPLY (exp_d, double, exp (x[i]))
/* { dg-report log_f threads {plan~logf in lanes} } */
APPLY (log_f, float, logf (x[i]))
/* { dg-report log_d threads {plan~log in lanes} } */
APPLY (log_d, double, log (x[i]))
/* { dg-report pow_f threads {plan~powf in lanes} } */
APPLY (pow_f, float, powf (fabsf (x[i]), x[n - 1 - i] / 4))
/* { dg-report pow_d threads {plan~pow in lanes} } */
APPLY (pow_d, double, pow (fabs (x[i]), x[n - 1 - i] / 4))
/* { dg-report sin_f threads {plan~sinf in lanes} } */
APPLY (sin_f, float, sinf (x[i]))
/* { dg-report sin_d threads {plan~sin in lanes} } */
APPLY (sin_d, double, sin (x[i]))
/* { dg-report cos_f threads {plan~cosf in lanes} } */
APPLY (cos_f, float, cosf (x[i]))
/* { dg-report cos_d threads {plan~cos in lanes} } */
APPLY (cos_d, double, cos (x[i]))
/* { dg-report tanh_f threads {plan~tanhf in lanes} } */
APPLY (tanh_f, float, tanhf (x[i]))
/* { dg-report tanh_d threads {plan~tanh in lanes} } */
APPLY (tanh_d, double, tanh (x[i]))
/* { dg-report erf_f threads {plan~erff in lanes} } */
APPLY (erf_f, float, erff (x[i] / 4))
/* { dg-report erf_d threads {plan~erf in lanes} } */
APPLY (erf_d, double, erf (x[i] / 4))

/* Idle lanes hold arguments that would set errno.  */
/* { dg-report masked_f threads {plan~logf in lanes} } */
APPLY (masked_f, float, x[i] > 0 ? logf (x[i]) : 0)
/* { dg-report masked_d threads {plan~exp in lanes} } */
APPLY (masked_d, double, fabs (x[i]) < 99 ? exp (x[i]) : 0)

static const double rare[]
    = { 0, -0.0, INFINITY, -INFINITY, 1e-42, 1e-310, -95, -720, 1e30, 1, NAN };

/* A NaN's sign is free.  */
#define CHECK(name, type)                                                     \
  do                                                                          \
    {                                                                         \
      type *x = TEST_ARRAY (type, COUNT, -20, 20),                            \
                            *name##_results = TEST_ZEROS (type, COUNT);       \
      for (size_t i = 0; i < sizeof rare / sizeof *rare; i++)                 \
        x[i * 271] = (type)rare[i];                                           \
      errno = 0;                                                              \
      name (COUNT, name##_results, x);                                        \
      printf ("errno: %d\n", errno);                                          \
      for (int i = 0; i < COUNT; i++)                                         \
        if (isnan (name##_results[i]))                                        \
          name##_results[i] = 12345;                                          \
      TEST_PRINT (name##_results, COUNT);                                     \
    }                                                                         \
  while (0)

#define CHECK_BOTH(name)                                                      \
  CHECK (name##_f, float);                                                    \
  CHECK (name##_d, double)

int
main (void)
{
  CHECK_BOTH (exp);
  CHECK_BOTH (log);
  CHECK_BOTH (pow);
  CHECK_BOTH (sin);
  CHECK_BOTH (cos);
  CHECK_BOTH (tanh);
  CHECK_BOTH (erf);
  CHECK_BOTH (masked);
}
