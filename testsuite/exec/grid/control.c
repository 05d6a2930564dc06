/* What a program's body may hold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "test.h"

/* { dg-report collatz threads } */
DAVIT_KERNEL void
collatz (int *steps, long n)
{
  long i = davit_program_id (0);
  if (i >= n)
    return;
  int count = 0;
  for (long value = i + 1; value != 1; count++)
    value = value % 2 ? 3 * value + 1 : value / 2;
  steps[i] = count;
}

struct span
{
  float least, most;
};

static struct span
widen (struct span old, float value)
{
  return (struct span){ value < old.least ? value : old.least,
                        value > old.most ? value : old.most };
}

/* { dg-report backwards threads } */
DAVIT_CONSTEXPR ("block")
DAVIT_KERNEL void
backwards (float *x, int block)
{
  float *own = x + davit_program_id (0) * block;
  struct span seen = { 0, 0 };
  for (int k = block - 1; k >= 0; k -= 3)
    {
      seen = widen (seen, own[k]);
      own[k] = seen.most - seen.least;
    }
}

/* A call that stayed in the variant would keep it from vectors.  */
/* { dg-report by_mode threads vectors calls.original==0 } */
DAVIT_CONSTEXPR ("mode", "gain")
DAVIT_KERNEL void
by_mode (float *x, int mode, float gain)
{
  for (int k = 0; k < 64; k++)
    if (mode == 2 || gain < 0)
      davit_print ("%d", k);
    else
      x[davit_program_id (0) * 64 + k] *= mode ? gain : 1 / gain;
}

/* { dg-report horner threads vectors } */
DAVIT_CONSTEXPR ("degree")
DAVIT_KERNEL void
horner (float *x, const float *terms, int degree)
{
  for (int k = 0; k < 64; k++)
    {
      float at = x[davit_program_id (0) * 64 + k], sum = 0;
#pragma GCC unroll 32
      for (int term = 0; term <= degree; term++)
        sum = sum * at + terms[term];
      x[davit_program_id (0) * 64 + k] = sum;
    }
}

int
main (void)
{
  int *steps = TEST_ZEROS (int, 1000);
  DAVIT_LAUNCH (collatz, (1024), steps, 1000);
  TEST_PRINT (steps, 1000);

  float *x = TEST_ARRAY (float, 6400, -1, 1);
  DAVIT_LAUNCH (backwards, (160), x, 40);
  DAVIT_LAUNCH (by_mode, (20), x, 0, 3.0f);
  DAVIT_LAUNCH (by_mode, (20), x, 0, 0.7f);
  DAVIT_LAUNCH (horner, (20), x, TEST_ARRAY (float, 21, -1, 1), 20);
  TEST_PRINT (x, 6400);
}
