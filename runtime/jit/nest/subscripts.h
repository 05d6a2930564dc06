/* Recovering the dimensions of flat arrays.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_NEST_SUBSCRIPTS_H
#define DAVIT_JIT_NEST_SUBSCRIPTS_H

#include "jit/nest/nest.h"

/* Sets the array's DIMENSIONS and its accesses' SUBSCRIPTS, outermost first
   and the last in bytes, and requires of the nest what makes this true: two
   accesses from one base overlap only if all their subscripts are equal but
   for the last, and those overlap.  */
void find_subscripts (nest *, array *);

#endif
