/* Recognising a loop over time whose steps are sweeps of a stencil.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_SWEEPS_H
#define DAVIT_LOOP_ANALYSIS_SWEEPS_H

#include "loop/analysis/nest.h"

enum
{
  /* A loop with fewer iterations is not taken for one over time.  */
  FEWEST_STEPS = 3
};

/* One of the things that a time step does.  */
typedef struct sweep
{
  ir_node *node;
  /* The row that it works on: its counter if NODE is a loop over rows, else an
     invariant, as for a boundary condition.  */
  const poly *row;
  bool is_pinned;
} sweep;

typedef struct time_steps
{
  VEC (sweep) sweeps; /* None if the loop cannot be tiled.  */
  /* No sweep meets one that is more than this many rows away.  */
  int64_t reach;
} time_steps;

time_steps find_time_steps (nest *, const ir_node *loop);

/* Whether STEPS still has all that LOOP does.  */
bool are_current (const nest *, const ir_node *loop, const time_steps *steps);

/* The sweep that A is in, or null.  */
const sweep *sweep_of (const time_steps *, const memory_access *a);

#endif
