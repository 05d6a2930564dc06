/* Does the wrong thing that its argument names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <davit.h>

static int data[4096];

DAVIT_KERNEL void
along (int *x, int axis)
{
  x[davit_program_id (axis)] = 1;
}

DAVIT_KERNEL DAVIT_CONSTEXPR ("block") void checked (int *x, int block)
{
  davit_static_assert (block % 16 == 0, "whole vectors");
  long base = (4 * davit_program_id (1) + davit_program_id (0)) * block;
  for (int k = 0; k < block; k++)
    {
      davit_assert (x[base + k] >= 0);
      x[base + k]++;
    }
}

static void
launch (void)
{
  DAVIT_LAUNCH (along, (1), data, 0);
}

DAVIT_KERNEL void
calls (void (*function) (void))
{
  if (davit_program_id (0) == 2)
    function ();
}

/* Each program goes one element too far, if OVERRUN.  */
DAVIT_KERNEL void
fill (int *x, atomic_int *count, int overrun)
{
  long base = (3 * davit_program_id (1) + davit_program_id (0)) * 100;
  for (int k = 0; k < 100 + (overrun && base == 400); k++)
    x[base + k] += 1;
  atomic_fetch_add_explicit (count, 1, memory_order_relaxed);
}

int
main (int argc, char **argv)
{
  const char *fault = argc > 1 ? argv[1] : "";
  int number = argc > 2 ? (int)strtol (argv[2], NULL, 10) : 0;
  atomic_int count = 0;
  if (strcmp (fault, "axis") == 0)
    DAVIT_LAUNCH (along, (8), data, number);
  else if (strcmp (fault, "outside") == 0)
    along (data, 0);
  else if (strcmp (fault, "negative") == 0)
    DAVIT_LAUNCH (along, (8, number), data, 0);
  else if (strcmp (fault, "nested") == 0)
    DAVIT_LAUNCH (calls, (8), launch);
  else if (strcmp (fault, "assert") == 0)
    {
      data[6 * 64 + 9] = -1;
      DAVIT_LAUNCH (checked, (4, 4), data, number);
    }
  else
    DAVIT_LAUNCH (fill, (3, 2), data, &count, number);
  printf ("%d %d\n", data[0], count);
}
