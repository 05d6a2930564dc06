/* Usage: app [SIZE [CALLS]].  Fails unless each call of `step' is right.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "steady-clock.h"
#include "step.h"

static struct arrays arrays;

int
main (int argc, char **argv)
{
  int size = argc > 1 ? (int)strtol (argv[1], NULL, 10) : LARGE;
  for (long calls = argc > 2 ? strtol (argv[2], NULL, 10) : 1; calls; calls--)
    REQUIRE (step_is_right (&arrays, size));
  return 0;
}
