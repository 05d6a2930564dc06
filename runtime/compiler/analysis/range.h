/* Value ranges: the interval and the divisibility of each integer.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_RANGE_H
#define DAVIT_ANALYSIS_RANGE_H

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

/* The same, kept in MEMORY.  */
range_analysis *range_analysis_in (arena *memory);

/* Starts afresh, as is needed once a node has lost a flag, or has left the
   branch that it stood in.  */
void range_forget (range_analysis *);

/* The range of VALUE wherever it is known.  */
value_range range_of (range_analysis *, const ir_node *value);

/* The same in BLOCK, given the branches and loops around that.  */
value_range range_in (range_analysis *, const ir_node *value,
                      const ir_block *block);

/* The range of the bool that the integer comparison OP of LEFT and RIGHT
   would give in BLOCK.  This knows that i < n in a loop up to n.  */
value_range range_compare (range_analysis *, ir_op op, const ir_node *left,
                           const ir_node *right, const ir_block *block);

static inline bool
range_within (value_range range, ir_int lower, ir_int upper)
{
  return range.lower >= lower && range.upper <= upper;
}

#endif
