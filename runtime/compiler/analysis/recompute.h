/* Working out a value of a loop somewhere else.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_RECOMPUTE_H
#define DAVIT_ANALYSIS_RECOMPUTE_H

#include "analysis/edit.h"

typedef struct recomputer
{
  ir_builder at;
  /* What stands outside this is used as it is.  If null, only constants
     are.  */
  const ir_node *loop;
  bool plain_only; /* Refuse all but the commonest ops on up to 64 bits.  */
  /* Values whose stand-ins are known.  The caller may add to these.  */
  ir_map given;
  ir_map refused;
  unsigned depth;
} recomputer;

/* One that builds just ahead of LOOP.  */
recomputer recomputer_before (ir_function *, ir_node *loop, arena *scratch);

/* Copies, in a form that cannot trap, what VALUE is computed from.  Returns
   null if it depends on memory, or on an argument or a loop's result that is
   not given; it may then leave unused nodes.  */
ir_node *recompute (recomputer *, ir_node *value);

/* What the division or remainder OP gives, or any value where it would
   trap.  */
ir_node *emit_safe_division (ir_builder *, ir_op, ir_node *left,
                             ir_node *right);

#endif
