/* An exact kernel, its helpers and its caller, all of which GCC would fuse.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

static __attribute__ ((noinline)) float
kept (float a, float x, float y)
{
  return a * x + y;
}

static float
inlined (float a, float x, float y)
{
  return a * x - y;
}

static inline KERNEL void
exact (int n, float a, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = inlined (a, kept (a, x[i], y[i]), x[i]) * x[i] + a;
}

static inline KERNEL __attribute__ ((always_inline)) void
forced (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] += x[i] * x[i];
}

static void
calls_forced (int n, float *y, const float *x)
{
  forced (n, y, x);
}

static float xs[1003], ys[1003];

int
main (void)
{
  for (int i = 0; i < 1003; i++)
    xs[i] = (float)test_random () / 1e9f, ys[i] = (float)i / 7;
  exact (1003, 0.3f, ys, xs);
  calls_forced (1003, ys, xs);
  TEST_PRINT (ys, 1003);
}
