/* Marking the loops that a GPU may spread over its threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_PARALLEL_H
#define DAVIT_MAP_GPU_PARALLEL_H

#include "map/gpu/buffers.h"

/* A histogram that must be dealt with before LOOP is what its mark says.  */
typedef struct debt
{
  ir_node *loop, *base;
} debt;

typedef struct debt_list
{
  VEC (debt) histograms;
  access_list old_loads; /* They are to see a snapshot.  */
} debt_list;

/* Gives IR_INDEPENDENT to just the loops in which memory orders nothing, so
   that copies of them need no verdict.  The verdicts must be final.  */
debt_list mark_parallel_loops (nest *);

/* Once the buffers are mapped, updates histograms atomically, and takes
   snapshots.  */
void pay_debts (const buffer_set *, const debt_list *);

/* Whether NODE is a marked loop that is worth spreading, and that carries
   nothing in the way.  */
bool is_parallel (nest *, const ir_node *node);

/* Whether there is one in a block of NODE, at any depth.  */
bool holds_parallel_loop (nest *, const ir_node *node);

#endif
