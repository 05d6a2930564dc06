/* Sharing a loop out among threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_THREADS_H
#define DAVIT_MAP_CPU_THREADS_H

#include "loop/analysis/histograms.h"
#include "loop/analysis/reduction.h"

/* What NODE alone counts for in an estimate of work.  */
int64_t operations_in (const ir_node *node);

/* About how many iterations LOOP has, computed where the bounder builds.  */
ir_node *emit_trips (bounder *, const ir_node *loop);

/* Classifies what LOOP carries, and adds the whens.  */
carry_list prepare_carried (nest *, ir_node *loop);

/* About how many operations LOOP will take, computed just ahead of it.  */
ir_node *emit_work (nest *, ir_node *loop);

typedef struct thread_plan
{
  ir_node *work; /* From emit_work.  */
  /* Every chunk but the last has a multiple of this many iterations.  */
  unsigned granule;
  bool uneven; /* Some iterations may take much longer than others.  */
  histogram_list histograms;
  carry_list carried; /* With their whens.  */
} thread_plan;

/* Whether the iterations of LOOP may differ much in length.  */
bool is_uneven (nest *, const ir_node *loop);

/* The i64 VALUE, which is known to lie from LOWER to UPPER.  */
ir_node *known_within (ir_builder *, ir_node *value, ir_int lower,
                       ir_int upper);

/* Makes LOOP run over share number CHUNK, of LENGTH iterations, of its TRIPS.
   The bounds are computed at B.  */
void restrict_to_share (nest *, ir_builder *b, ir_node *loop, ir_node *chunk,
                        ir_node *trips, ir_node *length);

/* Moves LOOP into a `parallel', where it runs over one chunk.  */
void run_on_threads (nest *, ir_node *loop, const thread_plan *);

#endif
