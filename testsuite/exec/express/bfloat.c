/* GCC's __bf16 in memory.  Older compilers make do with shorts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <math.h>

#ifdef __BFLT16_MAX__
typedef __bf16 bfloat;
#define EDGES                                                                 \
  0x1.01p0F, 0x1.03p0F, -0x1.0101p0F, 0x1.ffp127F, 0x1p-134F, 0x3p-134F,      \
      INFINITY, -0.0F
#else
typedef short bfloat;
#define EDGES 0
#endif

/* { dg-report narrow threads vectors } */
KERNEL void
narrow (int n, bfloat *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = (bfloat)x[i];
}

/* { dg-report product threads {plan~tiles of} } */
KERNEL void
product (int n, bfloat *c, const bfloat *a, const bfloat *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < n; k++)
          sum += (float)a[i * n + k] * (float)b[k * n + j];
        c[i * n + j] = (bfloat)sum;
      }
}

/* { dg-report mix threads vectors } */
KERNEL void
mix (int n, bfloat *y, double *wide, const bfloat *x)
{
  for (int i = 0; i < n; i++)
    {
      wide[i] = y[i];
      if (x[i] > y[i])
        y[i] += x[i] / 3;
      else
        y[i] = 1;
    }
}

int
main (void)
{
  int n = 67, all = n * n;
  static const float edges[] = { EDGES };
  float *x = TEST_ARRAY (float, all, -9, 9);
  bfloat *a = TEST_ZEROS (bfloat, all), *c = TEST_ZEROS (bfloat, all);
  double *wide = TEST_ZEROS (double, all);
  narrow (all, a, x);
  product (n, c, a, a);
  mix (all, c, wide, a);
  TEST_PRINT (wide, all);
  TEST_PRINT ((uint16_t *)c, all);
  for (int i = 0; i < all; i++)
    x[i] = edges[i % (sizeof edges / sizeof *edges)];
  narrow (all, a, x);
  TEST_PRINT ((uint16_t *)a, all);
}
