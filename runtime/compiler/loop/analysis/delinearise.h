/* Recovering the dimensions of flat arrays.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_DELINEARISE_H
#define DAVIT_LOOP_ANALYSIS_DELINEARISE_H

#include "loop/analysis/nest.h"

enum
{
  /* A constant stride is a dimension if it holds more elements than a trip
     count that would have been specialised.  Below that isl is exact.  */
  SHORTEST_ROW = 32
};

/* Sets the array's DIMENSIONS and its accesses' SUBSCRIPTS, outermost first
   and the last in bytes, and requires of the nest what makes this true: two
   accesses from one base overlap only if all their subscripts are equal but
   for the last, and those overlap.

   An access that runs on from row to row, like a[k] for k below n·n, has only
   the first RANK of the outer subscripts.  RESTS[D] is the bytes that are left
   after D of them.  */
void delinearise (nest *, array *);

/* Two cases in which the loops inside would find dimensions, as nests of their
   own, that this one cannot.  Its outermost LOOP sets the strides of what they
   write, as in an FFT; or they give one buffer different shapes.  */
bool sets_a_stride (nest *, const ir_node *loop);
bool has_reshaped_array (nest *);

#endif
