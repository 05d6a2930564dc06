/* Random numbers that are drawn in the midst of heavy work, and in inner
   loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-interposed "libc's functions" } */

#include <math.h>
#include <stdint.h>

#include "test.h"

enum
{
  PATHS = 3001,
  STEPS = 37
};

static inline double
draw (uint64_t *state)
{
  *state ^= *state << 13;
  *state ^= *state >> 7;
  *state ^= *state << 17;
  return (double)((*state >> 11) + 1) * 0x1p-53;
}

static inline double
normal (uint64_t *state)
{
  double radius = sqrt (-2 * log (draw (state)));
  return radius * cos (6.28 * draw (state));
}

/* { dg-report in_a_value threads vectors {plan~run ahead} } */
KERNEL double
in_a_value (int paths, int steps)
{
  uint64_t state = 1;
  double total = 0;
  for (int i = 0; i < paths; i++)
    {
      double price = 100;
      for (int t = 0; t < steps; t++)
        price *= exp (0.01 * normal (&state));
      total += fmax (price - 100, 0);
    }
  return total + (double)state;
}

/* { dg-report in_memory threads vectors plan~distributed } */
KERNEL __attribute__ ((noipa)) double
in_memory (int paths, int steps, uint64_t *state, double *prices)
{
  double total = 0;
  for (int i = 0; i < paths; i++)
    {
      double price = 100;
      for (int t = 0; t < steps; t++)
        price *= exp (0.01 * normal (state));
      total += prices[i] = price;
    }
  return total;
}

/* { dg-report in_libc threads vectors {plan~log in lanes} } */
KERNEL void
in_libc (int paths, int steps, double *ends)
{
  for (int i = 0; i < paths; i++)
    {
      double x = ends[i];
      for (int t = 0; t < steps; t++)
        {
          double radius = sqrt (-log (drand48 () + 1e-9));
          x += radius * (drand48 () - 0.5) - x / 9;
        }
      ends[i] = x;
    }
}

int
main (void)
{
  uint64_t state = 7;
  double *prices = TEST_ZEROS (double, PATHS);
  printf ("%a\n", in_a_value (PATHS, STEPS));
  printf ("%a\n", in_memory (PATHS, STEPS, &state, prices));
  in_libc (PATHS, STEPS, prices);
  printf ("%a %a\n", draw (&state), drand48 ());
  TEST_PRINT (prices, PATHS);
}
