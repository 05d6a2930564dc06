/* Divides under a test, with traps unmasked.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fenv.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "test.h"

enum
{
  COUNT = 9999
};

KERNEL void
invert (int n, float *y, const float *x, float least)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] > least ? 1 / x[i] : 0;
}

static void
leave (int number)
{
  _exit (number);
}

int
main (int argc, char **argv)
{
  const char *way = argv[argc - 1];
  float *x = TEST_ARRAY (float, COUNT, 1, 8), *y = TEST_ZEROS (float, COUNT);
  x[COUNT - 9] = 0;
  if (strcmp (way, "handled") == 0)
    signal (SIGFPE, leave);
  feenableexcept (strcmp (way, "underflow") == 0
                      ? FE_UNDERFLOW
                      : FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  invert (COUNT, y, x, strcmp (way, "fatal") == 0 ? -1 : 0);
  TEST_PRINT (y, COUNT);
}
