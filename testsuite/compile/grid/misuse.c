/* What the header alone refuses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-ftrack-macro-expansion=0" } */
/* clang-format off */

#include <davit.h>

DAVIT_KERNEL void
fill (float *x)
{
  x[davit_program_id (3)] = 0; /* { dg-error "an axis must be 0, 1 or 2" } */
  x[davit_num_programs (-1)] = 0; /* { dg-error "an axis must be 0, 1 or 2" } */
  davit_print ("%d%d%d%d%d%d%d%d%d", 1, 2, 3, 4, 5, 6, 7, 8, 9); /* { dg-error "at most 8 values" } */
}

DAVIT_KERNEL int counts (void);

void
launches (float *x, int *integers)
{
  DAVIT_LAUNCH (fill, (4, -1), x); /* { dg-error "a grid cannot have a negative size" } */
  DAVIT_LAUNCH (fill, (1, 2, 3, 4), x); /* { dg-error "a grid has at most three axes" } */
  DAVIT_LAUNCH (counts, (4)); /* { dg-error "a kernel that is launched must return void" } */
  DAVIT_LAUNCH (fill, (4), x, 1); /* { dg-error "too many arguments to function .fill." } */
  DAVIT_LAUNCH (fill, (4), *integers + 0.5); /* { dg-error "incompatible type for argument 1 of .fill." } */
  /* { dg-error "static assertion is not an integer" "" { target *-*-* } .-1 } */
}
