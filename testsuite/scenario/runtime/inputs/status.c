/* Usage: status CASE [LIBRARY].  What kernels do to errno and the exception
   flags.  Only with -DOBSERVES does it look at the flags itself.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "step.h"

enum
{
  COUNT = 1 << 18,
  ROUNDS = 40
};

static double x[COUNT], y[COUNT];
static int levels[COUNT];

__attribute__ ((davit_kernel, noipa)) void
powers (int n, double *y, const double *x)
{
  for (int i = 0; i < n; i++)
    y[i] = pow (x[i], 2.5);
}

__attribute__ ((davit_kernel, noipa)) void
inverses (int n, double *y, const double *x)
{
  for (int i = 0; i < n; i++)
    y[i] = 1 / x[i];
}

__attribute__ ((davit_kernel, noipa)) void
store (int n, int *levels, int *error)
{
  for (int i = 0; i < n; i++)
    levels[i] += i;
  for (int i = 0; i < n; i++)
    if (levels[i] < 0)
      *error = ERANGE;
}

static void
fill (void)
{
  for (int i = 0; i < COUNT; i++)
    x[i] = 1;
}

static int
errno_after_powers (int before, int domain_at, int range_at)
{
  fill ();
  if (domain_at >= 0)
    x[domain_at] = -1;
  if (range_at >= 0)
    x[range_at] = 1e300;
  errno = before;
  powers (COUNT, y, x);
  return errno;
}

/* Which thread gets which element differs from round to round.  */
static void
check_libm (int round)
{
  int early = round * (COUNT / 2 / ROUNDS), late = COUNT - 1 - early;
  for (const int *before = (int[]){ EDOM, ERANGE, EINTR, 0, -1 }; *before >= 0;
       before++)
    {
      REQUIRE (errno_after_powers (*before, -1, -1) == *before);
      REQUIRE (errno_after_powers (*before, late, -1) == EDOM);
      REQUIRE (errno_after_powers (*before, early, late) == ERANGE);
      REQUIRE (errno_after_powers (*before, late, early) == EDOM);
    }
}

static void
check_store (int round)
{
  memset (levels, 0, sizeof levels);
  levels[COUNT - 1 - round] = round % 2 ? -COUNT : 0;
  errno = EDOM;
  store (COUNT, levels, &errno);
  REQUIRE (errno == (round % 2 ? ERANGE : EDOM));
}

#ifdef OBSERVES
static void
check_flags (int round)
{
  fill ();
  x[COUNT - 1 - round * (COUNT / ROUNDS)] = round % 2;
  feclearexcept (FE_ALL_EXCEPT);
  feraiseexcept (FE_UNDERFLOW);
  inverses (COUNT, y, x);
  REQUIRE (fetestexcept (FE_ALL_EXCEPT)
           == (FE_UNDERFLOW | (round % 2 ? 0 : FE_DIVBYZERO)));
}
#endif

int
main (int argc, char **argv)
{
  for (int round = 0; round < ROUNDS; round++)
    if (strcmp (argv[1], "libm") == 0)
      check_libm (round);
    else if (strcmp (argv[1], "store") == 0)
      check_store (round);
#ifdef OBSERVES
    else if (strcmp (argv[1], "flags") == 0)
      check_flags (round);
#endif
    else
      {
        fill ();
        inverses (COUNT, y, x);
        if (argc > 2 && round == ROUNDS / 2)
          REQUIRE (dlopen (argv[2], RTLD_NOW));
      }
  return EXIT_SUCCESS;
}
