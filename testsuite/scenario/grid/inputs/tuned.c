/* Prints the value that each of its runs is given.  Its arguments are the key
   and the number of runs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

#include <davit.h>

#include "steady-clock.h"

DAVIT_KERNEL DAVIT_CONSTEXPR ("block") void count (int *x, int block)
{
  for (int k = 0; k < block; k++)
    x[davit_program_id (0) * block + k]++;
}

/* The clock moves only when it is read.  */
static void
run (int *x, int block, long fastest)
{
  DAVIT_LAUNCH (count, (1024 / block), x, block);
  struct timespec ignored;
  for (int i = 0; i < 100 && block != fastest; i++)
    steady_clock_read (CLOCK_MONOTONIC, &ignored);
  printf ("%d ", block);
}

int
main (int argc, char **argv)
{
  static int x[1024];
  if (argc != 3)
    return EXIT_FAILURE;
  long key = strtol (argv[1], NULL, 10), runs = strtol (argv[2], NULL, 10);
  for (long i = 0; i < runs; i++)
    DAVIT_AUTOTUNE (block, (16, 32, 64), (key), run (x, block, key));
  printf ("ran %d\n", x[1023]);
}
