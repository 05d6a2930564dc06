/* Arrays that a loop only adds to, of which each thread can have a copy.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_HISTOGRAMS_H
#define DAVIT_LOOP_ANALYSIS_HISTOGRAMS_H

#include "loop/analysis/nest.h"

typedef struct histogram
{
  ir_node *base;
  ir_type sum; /* Of its elements.  */

  /* Set by reserve_copies: where the bytes start from BASE, how many there
     are, the copies, and the distance from one copy to the next.  */
  ir_node *start, *bytes, *copies, *pitch;
} histogram;

typedef VEC (histogram) histogram_list;

/* Whether LOOP only adds to ARR, in a way that may be reordered.  */
bool is_histogram (nest *, const ir_node *loop, const array *arr, histogram *);

#endif
