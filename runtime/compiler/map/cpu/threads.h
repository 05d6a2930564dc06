/* Sharing a loop out among threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_THREADS_H
#define DAVIT_MAP_CPU_THREADS_H

#include "loop/analysis/estimate.h"
#include "loop/analysis/reduction.h"
#include "map/cpu/histogram-copies.h"

typedef struct thread_plan
{
  ir_node *work; /* From emit_work.  */
  /* Every chunk but the last has a multiple of this many iterations.  */
  unsigned granule;
  bool uneven; /* Some iterations may take much longer than others.  */
  histogram_list histograms;
  carry_list carried; /* With their whens.  */
  /* A chunk of less than a granule is slow, so the one before takes it.  */
  bool avoids_scraps;
} thread_plan;

/* Makes LOOP run over share number CHUNK, of LENGTH iterations, of its TRIPS.
   The bounds are computed at B.  */
void restrict_to_share (nest *, ir_builder *b, ir_node *loop, ir_node *chunk,
                        ir_node *trips, ir_node *length);

/* Moves LOOP into a `parallel', where it runs over one chunk.  */
void run_on_threads (nest *, ir_node *loop, const thread_plan *);

#endif
