/* Usage: overrun EXTRA.  Writes that many elements too many.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

KERNEL __attribute__ ((noipa)) void
fill (long n, int *all)
{
  for (long i = 0; i < n; i++)
    all[i] = (int)i; /* The hot line.  */
}

int
main (int argc, char **argv)
{
  int *all = malloc (100000 * sizeof *all);
  fill (100000 + (argc > 1 ? strtol (argv[1], NULL, 10) : 0), all);
  free (all);
}
