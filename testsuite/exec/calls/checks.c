/* Checks that leave a nest, or call an error handler.  The last call of each
   kernel fails one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/helpers.c } */

#include "inputs/helpers.h"
#include "test.h"

#define OPAQUE KERNEL __attribute__ ((noipa))

enum
{
  SIDE = 61,
  COUNT = SIDE * SIDE
};

/* { dg-report returns#1 threads calls.cpu==1 } */
OPAQUE int
returns (int n, const struct grid *to, const double *from)
{
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      {
        if (i >= to->rows || j >= to->columns)
          return -1;
        to->cells[i * to->columns + j] += from[j * n + i];
      }
  return 0;
}

/* { dg-report jumps#1 threads calls.cpu==1 } */
OPAQUE void
jumps (int n, long size, double *y, const double *x)
{
  long index = 0;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      {
        index = i + j;
        if (index >= size)
          goto fail;
        y[i] += x[index];
      }
  return;
fail:
  printf ("%ld is too large\n", index);
}

/* { dg-report reports#1 threads calls.cpu==1 } */
OPAQUE void
reports (int n, double *sums, const struct grid *from)
{
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      sums[i] += grid_get (from, i, j);
}

int
main (void)
{
  double *x = TEST_ARRAY (double, COUNT, -1, 1),
                          *y = TEST_ZEROS (double, COUNT);
  for (int missing = 0; missing < 2; missing++)
    {
      printf ("%d\n",
              returns (SIDE, &(struct grid){ SIDE - missing, SIDE, y }, x));
      jumps (SIDE, 2 * SIDE - 1 - missing, y, x);
      reports (SIDE, y, &(struct grid){ SIDE - missing, SIDE, x });
      TEST_PRINT (y, COUNT);
    }
}
