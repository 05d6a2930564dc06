/* Calls of functions in another file, by name and through pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/helpers.c } */

#include "inputs/helpers.h"
#include "test.h"

#define OPAQUE KERNEL __attribute__ ((noipa))

enum
{
  COUNT = 1003,
  SIDE = 59
};

/* { dg-report by_name threads vectors {plan~softer inlined} } */
KERNEL void
by_name (int n, double *y, const double *x)
{
  for (int i = 0; i < n; i++)
    y[i] = softer (x[i]);
}

/* { dg-report by_value threads {plan~cross inlined} } */
KERNEL void
by_value (int n, struct point *to, const struct point *from)
{
  for (int i = 1; i < n; i++)
    to[i] = cross (from[i - 1], from[i]);
}

/* Each callee has a variant, and an entry, of its own.  */
/* { dg-report by_pointer#1 threads calls.cpu==2 {plan~spring inlined} } */
/* { dg-report by_pointer#2 threads calls.cpu==1 {plan~softer inlined} } */
OPAQUE void
by_pointer (int n, double *x, double (*f) (double))
{
  for (int i = 0; i < n; i++)
    x[i] = f (x[i]);
}

struct methods
{
  int version;
  double (*apply) (double);
};

/* { dg-report by_table threads {plan~spring inlined} } */
OPAQUE void
by_table (int n, double *x, const struct methods *const *object)
{
  for (int i = 0; i < n; i++)
    x[i] = (*object)->apply (x[i]);
}

/* The callee's variable orders the iterations.  */
/* { dg-report with_state serial } */
KERNEL void
with_state (int n, double *x)
{
  for (int i = 0; i < n; i++)
    x[i] = remember (x[i]);
}

/* Its second call's rows overlap.  */
/* { dg-report rows threads calls.cpu==2 } */
OPAQUE void
rows (int n, int length, int stride, float *a)
{
  for (long i = 0; i < n; i++)
    ramp (a + i * stride, length, (float)i);
}

int
main (void)
{
  double *x = TEST_ARRAY (double, COUNT, -1, 1),
                          *y = TEST_ZEROS (double, COUNT);
  by_name (COUNT, y, x);
  TEST_PRINT (y, COUNT);

  struct point *points = TEST_ZEROS (struct point, COUNT);
  by_value (COUNT, points,
            (struct point *)TEST_ARRAY (float, 3 * COUNT, -1, 1));
  TEST_PRINT (points, COUNT);

  by_pointer (COUNT, x, spring);
  by_pointer (COUNT, x, softer);
  by_pointer (COUNT, x, spring);
  by_table (COUNT, x,
            &(const struct methods *){ &(struct methods){ 1, spring } });
  with_state (COUNT, x);
  TEST_PRINT (x, COUNT);

  float *a = TEST_ARRAY (float, SIDE * SIDE, -1, 1);
  rows (SIDE, SIDE, SIDE, a);
  rows (SIDE, SIDE, SIDE - 9, a);
  TEST_PRINT (a, SIDE * SIDE);
}
