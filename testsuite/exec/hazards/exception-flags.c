/* A program that tests the exception flags finds the source's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cpu } */

#include "test.h"

#include <fenv.h>
#include <math.h>

#define LOOP(name, value)                                                     \
  KERNEL __attribute__ ((noipa)) void name (int n, float *y, const float *x,  \
                                            float a)                          \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] = (value);                                                         \
  }

/* { dg-report reciprocals threads vectors } */
LOOP (reciprocals, 1 / x[i])
/* { dg-report guarded threads vectors } */
LOOP (guarded, x[i] != 0 ? 2 / x[i] : a)
/* { dg-report guarded_roots threads vectors } */
LOOP (guarded_roots, isgreaterequal (x[i], 0) ? sqrtf (x[i] * x[i]) : a)
/* { dg-report invariant threads } */
LOOP (invariant, x[i] == 77 ? 1 / a : x[i])
/* { dg-report extremes threads vectors } */
LOOP (extremes, fmaxf (x[i], a))
/* { dg-report classes threads vectors } */
LOOP (classes, isfinite (x[i]) ? x[i] : a)
/* { dg-report ordered threads vectors } */
LOOP (ordered, x[i] < a ? a : 1)
/* { dg-report rounded original reason==float-flags } */
LOOP (rounded, roundf (x[i] * 0.25f))

/* { dg-report quotients threads } */
KERNEL __attribute__ ((noipa)) void
quotients (int n, int *y, const int *x)
{
  for (int i = 0; i < n; i++)
    y[i] = 1000 / x[i];
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  void (*const loops[]) (int, float *, const float *, float)
      = { reciprocals, guarded, guarded_roots, invariant,
          extremes,    classes, ordered,       rounded };
  static const float odd[] = { 1, 0, NAN, -INFINITY, 3 };
  float *x = TEST_ZEROS (float, N), *y = TEST_ZEROS (float, N);
  for (size_t loop = 0; loop < sizeof loops / sizeof *loops; loop++)
    for (size_t k = 0; k < sizeof odd / sizeof *odd; k++)
      {
        for (int i = 0; i < N; i++)
          x[i] = i == N - 200 ? odd[k] : 2;
        feclearexcept (FE_ALL_EXCEPT);
        loops[loop](N, y, x, 0);
        printf ("%zu, %zu: %x\n", loop, k, fetestexcept (FE_ALL_EXCEPT));
      }

  const int *divisors = TEST_ARRAY (int, N, 1, 100);
  feclearexcept (FE_ALL_EXCEPT);
  quotients (N, TEST_ZEROS (int, N), divisors);
  printf ("quotients: %x\n", fetestexcept (FE_ALL_EXCEPT));
}
