/* Guessing how often loops and branches run, and how much they do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_ESTIMATE_H
#define DAVIT_LOOP_ANALYSIS_ESTIMATE_H

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "loop/analysis/nest.h"

/* How often LOOP runs, or is taken to, as a part of SCOPE.  */
double guess_trips (algebra *, const ir_node *loop, const ir_node *scope);

static inline double
expected_trips (nest *n, const ir_node *loop)
{
  return guess_trips (&n->algebra, loop, n->version);
}

/* Whether BRANCH hardly ever does anything, like that which mends a complex
   product.  */
static inline bool
is_seldom_branch (const ir_node *branch)
{
  return is_seldom_true (ir_operand (branch, 0))
         && is_empty_block (branch->blocks[1]);
}

/* About how many iterations LOOP has, computed where the bounder builds.  */
ir_node *emit_trips (bounder *, const ir_node *loop);

/* The most that it can have; null if that is not known.  */
ir_node *emit_most_trips (bounder *, const ir_node *loop);

/* That of one run of BLOCK, less what is in its loops and branches.  */
int64_t straight_work (const ir_block *block);

/* What one run of a block takes, if some of its loops are spread over as many
   threads as they have iterations.  */
typedef struct workload
{
  ir_node *work;
  ir_node *depth;  /* The work of the longest thread.  */
  ir_node *starts; /* How often an outermost such loop starts.  */
} workload;

typedef bool loop_test (nest *, const ir_node *);

/* That of BLOCK, computed where the bounder builds.  If IS_SPREAD is null,
   only the work is.  */
workload emit_workload (nest *, bounder *, const ir_block *block,
                        loop_test *is_spread);

/* About how much work LOOP will be, computed just ahead of it.  */
ir_node *emit_work (nest *, ir_node *loop);

/* Whether the iterations of LOOP may differ much in length.  */
bool is_uneven (nest *, const ir_node *loop);

#endif
