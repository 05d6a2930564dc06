/* Whether a loop's iterations can run side by side.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_LOOP_DEPENDENCES_H
#define DAVIT_LOOP_ANALYSIS_LOOP_DEPENDENCES_H

#include "loop/analysis/histograms.h"

enum
{
  MAX_LANES = 256
};

/* The dependences through memory that a loop carries, in sum.  */
typedef struct carried_dependences
{
  /* In the way of threads, even with private copies of HISTOGRAMS.  */
  obstacle obstacle;
  histogram_list histograms;
  /* How many iterations may run in step, each op for all before the next.  */
  unsigned lanes;
  /* If that is 1 in an innermost loop, the arrays that are to blame.  */
  ir_nodes tangled;
  /* The one loop inside, if that stays independent across this one's
     iterations.  Set by fix_dependences.  */
  ir_node *parallel_inner;
  /* If that loop is serial too, what find_skew says; else negative.  */
  int skew;
  /* If the loop is over time, with a reach in rows; else null.  Likewise set
     by fix_dependences.  */
  const struct stencil *stencil;
} carried_dependences;

/* Finds those of LOOP, or recalls them.  */
const carried_dependences *loop_dependences (nest *, const ir_node *loop);

/* Whether no iteration touches what another writes.  */
static inline bool
is_independent (const carried_dependences *v)
{
  return !v->obstacle.reason && !v->histograms.count;
}

/* For an innermost LOOP whose dependences span distances that are fixed, but
   not known: a bool, computed just ahead of it, for whether LANES iterations
   may run in step.  Null for any other loop.  */
ir_node *emit_in_step_test (nest *, ir_node *loop, unsigned lanes);

/* What the values that LOOP carries put in the way of splitting it.  */
obstacle carried_obstacle (nest *, const ir_node *loop);

/* What is in the way of threads, in memory or in carried values.  */
obstacle thread_obstacle (nest *, const ir_node *loop);

/* Whether LOOP is independent and carries nothing.  */
bool is_freely_parallel (nest *, const ir_node *loop);

/* Analyses every loop, for the last time.  */
void fix_dependences (nest *);

/* Vouches for a LOOP that was made after that.  */
void declare_independent (nest *, const ir_node *loop);

#endif
