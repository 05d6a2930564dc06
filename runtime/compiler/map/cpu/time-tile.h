/* Tiling a time loop together with the sweeps inside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_TIME_TILE_H
#define DAVIT_MAP_CPU_TIME_TILE_H

#include "loop/analysis/nest.h"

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

/* Unrolls a loop over the colours of a red-black sweep, say, so that the time
   loop around it has plain sweeps.  */
void unroll_phases (nest *);

time_steps find_time_steps (nest *, const ir_node *loop);

/* Whether STEPS still has all that LOOP does.  */
bool are_current (const nest *, const ir_node *loop, const time_steps *steps);

/* Tiles LOOP, which stays in use as the loop over one tile's steps, as its
   sweeps do.  */
void tile_time (nest *, ir_node *loop, const time_steps *, bool threads);

#endif
