/* Usage: races ROWS CALLS [IDLE].  By this program's clock a row takes
   $ORIGINAL ns in the original loops and $VARIANT ns in a variant.  Between
   calls it spends IDLE ns on other things.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <dlfcn.h>
#include <stdatomic.h>

#include "steady-clock.h"
#include "step.h"

static long original_time, variant_time;
static atomic_long visits;

void touch (int row);
void visit (int rows, int columns, int *cells);

/* The kernel is in another file, so this is called from either form of it.  */
void
touch (int row)
{
  Dl_info caller, program;
  (void)row;
  dladdr (__builtin_return_address (0), &caller);
  dladdr (&visits, &program);
  steady_elapsed
      += caller.dli_fbase == program.dli_fbase ? original_time : variant_time;
  visits++;
}

static long
number (const char *text)
{
  return text ? strtol (text, NULL, 10) : 0;
}

int
main (int argc, char **argv)
{
  enum
  {
    COLUMNS = 64
  };
  original_time = number (getenv ("ORIGINAL"));
  variant_time = number (getenv ("VARIANT"));
  REQUIRE (argc > 2);
  long rows = number (argv[1]), calls = number (argv[2]);
  int *cells = calloc (rows * COLUMNS, sizeof *cells);
  for (long call = 0; call < calls; call++)
    {
      visit ((int)rows, COLUMNS, cells);
      steady_elapsed += number (argv[3]);
    }
  /* No work was done twice, or left out.  */
  REQUIRE (visits == rows * calls);
  for (long i = 0; i < rows * COLUMNS; i++)
    REQUIRE (cells[i] == calls);
  free (cells);
  return 0;
}
