/* The factors of a contraction's terms, and the narrow formats that hold them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_FACTORS_H
#define DAVIT_LOOP_ANALYSIS_FACTORS_H

#include "abi/mma.h"
#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* What varies with the rows, and with the columns.  */
typedef struct sides
{
  node_set varying[2];
} sides;

sides find_sides (nest *, const ir_node *rows, const ir_node *columns);

/* What SUM adds to its value number INDEX, if it may do so in any order.  */
ir_node *term_of (const ir_node *sum, unsigned index);

/* Whether that is a product of FACTORS, the first of which only the rows
   decide, and the second only the columns.  */
bool find_factors (const sides *, const ir_node *sum, unsigned index,
                   ir_node *factors[2]);

/* The value whose low bits are FACTOR in FORMAT, or null if it may not fit. */
ir_node *factor_as (nest *, ir_node *factor, enum davit_factor format);

/* The load that VALUE is, extended or not, if the loop around it reads
   neighbouring elements that way; else null.  */
ir_node *forward_load (nest *, ir_node *value);

/* The i32 that has the low bits of COUNT PARTS, from the lowest up.  */
ir_node *join_parts (ir_builder *, ir_node *const *parts, unsigned count);

#endif
