/* More arrays than are compared in pairs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 500,
  ARRAYS = 24
};

#define EIGHT(step, k)                                                        \
  step (k##0) step (k##1) step (k##2) step (k##3) step (k##4) step (k##5)     \
      step (k##6) step (k##7)
#define EACH(step) EIGHT (step, 0) EIGHT (step, 01) EIGHT (step, 02)
#define NAME(k) int *y##k = y[k];
#define UPDATE(k) y##k[i] = y##k[i] / 2 + x[i] + (k);

#define DEFINE(name)                                                          \
  KERNEL void name (int n, int **y, const int *x)                             \
  {                                                                           \
    EACH (NAME)                                                               \
    for (int i = 0; i < n; i++)                                               \
      {                                                                       \
        EACH (UPDATE)                                                         \
      }                                                                       \
  }

/* { dg-report side_by_side cpu threads vectors } */
DEFINE (side_by_side)
/* { dg-report one_too_long original reason==overlap } */
DEFINE (one_too_long)

int
main (void)
{
  int *all = TEST_ARRAY (int, (ARRAYS + 1) * N + 1, -999, 999), *y[ARRAYS];
  for (int k = 0; k < ARRAYS; k++)
    y[k] = all + (k * 7 % ARRAYS + 1) * N;
  side_by_side (N, y, all);
  TEST_PRINT (all, (ARRAYS + 1) * N);
  one_too_long (N + 1, y, all);
  TEST_PRINT (all, (ARRAYS + 1) * N);
}
