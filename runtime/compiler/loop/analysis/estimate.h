/* Guessing how often loops and branches run, and how much they do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_ESTIMATE_H
#define DAVIT_LOOP_ANALYSIS_ESTIMATE_H

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "loop/analysis/nest.h"

/* How often LOOP runs, or is taken to.  */
double expected_trips (nest *, const ir_node *loop);

/* Whether BRANCH hardly ever does anything, like that which mends a complex
   product.  */
static inline bool
is_seldom_branch (const ir_node *branch)
{
  return is_seldom_true (ir_operand (branch, 0))
         && is_empty_block (branch->blocks[1]);
}

/* What NODE alone counts for in an estimate of work.  */
int64_t operations_in (const ir_node *node);

/* About how many iterations LOOP has, computed where the bounder builds.  */
ir_node *emit_trips (bounder *, const ir_node *loop);

/* About how many operations LOOP will take, computed just ahead of it.  */
ir_node *emit_work (nest *, ir_node *loop);

/* Whether the iterations of LOOP may differ much in length.  */
bool is_uneven (nest *, const ir_node *loop);

#endif
