/* Marking the loops that a GPU may spread over its threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_PARALLEL_H
#define DAVIT_MAP_GPU_PARALLEL_H

#include "map/gpu/buffers.h"

/* A histogram that must be dealt with before LOOP is what its mark says.  */
typedef struct pending_histogram
{
  ir_node *loop, *base;
} pending_histogram;

typedef struct pending_rewrites
{
  VEC (pending_histogram) histograms;
  access_list old_loads; /* They are to see a snapshot.  */
} pending_rewrites;

/* Gives IR_PARALLEL_SAFE to just the loops in which memory orders nothing, so
   that copies of them need no analysis.  The dependences must be fixed.  */
pending_rewrites mark_parallel_loops (nest *);

/* Once the buffers are mapped, updates histograms atomically, and takes
   snapshots.  */
void finish_rewrites (const buffer_set *, const pending_rewrites *);

/* Whether NODE is a marked loop that is worth spreading, and that carries
   nothing in the way.  */
bool is_parallel (nest *, const ir_node *node);

/* Whether there is one in a block of NODE, at any depth.  */
bool holds_parallel_loop (nest *, const ir_node *node);

#endif
