/* Value ranges: the interval and the divisibility of each integer.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OPT_RANGE_H
#define DAVIT_OPT_RANGE_H

#include "ir/ir.h"

/* The value, read as an IR constant is (signed; a bool is 0 or 1), lies in
   [LOWER, UPPER] in every lane, and ends in at least ZERO_BITS zeros.  */
typedef struct value_range
{
  ir_int lower, upper;
  unsigned zero_bits;
} value_range;

typedef struct range_analysis range_analysis;

/* An analysis that works on demand, so it takes nodes made after it.  It
   stays true while values keep their meaning.  */
range_analysis *range_analysis_new (ir_function *);

/* The range of VALUE wherever it is known.  */
value_range range_of (range_analysis *, const ir_node *value);

/* The same in BLOCK, given the branches and loops around that.  */
value_range range_in (range_analysis *, const ir_node *value,
                      const ir_block *block);

#endif
