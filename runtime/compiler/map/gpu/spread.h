/* Giving each thread its share of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_SPREAD_H
#define DAVIT_MAP_GPU_SPREAD_H

#include "loop/analysis/nest.h"

typedef struct share
{
  /* So many threads take a turn together, each with WIDTH iterations.  Both
     are powers of two.  */
  unsigned threads, width;
  /* The turns of one block; zero if there is only one block.  */
  unsigned turns;
  enum
  {
    SHARE_ADJACENT, /* A thread's iterations in a turn are neighbours.  */
    SHARE_ALIGNED,  /* And MULTIPLE divides the first's counter plus PHASE.  */
    SHARE_INTERLEAVED, /* They are THREADS apart.  */
  } layout;
  int64_t multiple, phase;
  ir_node *thread, *block; /* Their numbers, as i64.  */
} share;

/* The iterations that one block takes.  */
static inline int64_t
block_span (const share *s)
{
  return (int64_t)s->threads * s->width * s->turns;
}

/* Replaces LOOP, which is counted, by one thread's share of it.  That runs in
   the order of the counter, so one thread alone may have any loop.  Returns
   what has replaced the results.  */
ir_nodes spread (nest *, ir_node *loop, const share *);

#endif
