/* Calls `step' from code that is already parallel: an OpenMP region, or with
   an argument another kernel.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "step.h"

enum
{
  ROWS = 40
};

static struct arrays rows[ROWS];
static bool right[ROWS];

__attribute__ ((davit_kernel ("independent"))) void
each_row (int count, int n)
{
  for (int i = 0; i < count; i++)
    right[i] = step_is_right (&rows[i], n);
}

int
main (int argc, char **argv)
{
  (void)argv;
  if (argc > 1)
    each_row (ROWS, LARGE);
  else
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < ROWS; i++)
      right[i] = step_is_right (&rows[i], LARGE);
  for (int i = 0; i < ROWS; i++)
    REQUIRE (right[i]);
  return 0;
}
