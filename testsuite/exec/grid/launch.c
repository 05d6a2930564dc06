/* Axes, arguments, and the ways in which a kernel can be reached.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-additional-sources inputs/elsewhere.c } */

#include <davit.h>

#include "test.h"

static long
place (void)
{
  return (davit_program_id (2) * davit_num_programs (1) + davit_program_id (1))
             * davit_num_programs (0)
         + davit_program_id (0);
}

/* { dg-report number threads calls.original==0 } */
DAVIT_KERNEL void
number (long *out, int axis)
{
  out[place ()] = 1000 * davit_program_id (axis) + davit_num_programs (axis);
}

/* Each program gets its own copy of a parameter.  */
struct window
{
  int *data;
  long offset;
  short step;
};

static void
advance (int *counter)
{
  ++*counter;
}

/* { dg-report changes_parameters threads } */
DAVIT_KERNEL void
changes_parameters (struct window w, int first, const int *optional)
{
  w.offset += davit_program_id (0);
  advance (&first);
  w.data[w.offset] = optional ? *optional : first + w.step * (int)w.offset;
}

/* A grid kernel that a program calls is a helper.  */
/* { dg-report twice threads } */
DAVIT_KERNEL void
twice (long *out)
{
  number (out, 0);
  out[place ()] *= 2;
}

/* { dg-report in_other_file threads vectors } */
void in_other_file (float *x, int block);

/* It runs on a worker, and still knows its program.  */
long id_from_other_file (void);

/* { dg-report calls_out threads } */
DAVIT_KERNEL void
calls_out (long *out)
{
  out[place ()] = id_from_other_file ();
}

int
main (void)
{
  long *out = TEST_ZEROS (long, 7 * 5 * 3);
  DAVIT_LAUNCH (number, (7, 5, 3), out, 2);
  TEST_PRINT (out, 105);
  DAVIT_LAUNCH (number, (1, 105), out, 1);
  TEST_PRINT (out, 105);
  DAVIT_LAUNCH (number, (0, 5, 3), NULL, 0);
  DAVIT_LAUNCH (twice, (21, 5), out);
  TEST_PRINT (out, 105);
  DAVIT_LAUNCH (calls_out, (35, 3), out);
  TEST_PRINT (out, 105);

  struct window w = { TEST_ZEROS (int, 103), 3, 7 };
  int first = 10, programs = 100;
  DAVIT_LAUNCH (changes_parameters, (programs++), w, first++, 0);
  TEST_PRINT (w.data, 103);
  /* { dg-output "evaluated once: 11 101" } */
  printf ("evaluated once: %d %d\n", first, programs);

  float *x = TEST_ARRAY (float, 640, -1, 1);
  void (*volatile pointer) (float *, int) = in_other_file;
  DAVIT_LAUNCH (in_other_file, (10), x, 64);
  DAVIT_LAUNCH (pointer, (10), x, 64);
  TEST_PRINT (x, 640);
}
