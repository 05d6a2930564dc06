/* Finding room for large and variable `local's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_GUARD_LOCALS_H
#define DAVIT_LOOP_GUARD_LOCALS_H

#include "loop/analysis/nest.h"

enum
{
  LARGEST_ON_STACK = 32 << 10,
  /* Bytes that a thread may have in copies for lanes and in packed panels.  */
  LARGEST_FRAME = 8 << 20
};

/* Computes ahead of the nest the most bytes that LOCAL ever has.  */
ir_node *emit_largest_size (nest *, const ir_node *local);

/* A bool, ahead of the nest, for whether the locals in BLOCK that do not suit
   the stack never take more than BYTES on one thread.  */
ir_node *emit_locals_fit (nest *, const ir_block *block, int64_t bytes);

/* Moves those locals to scratch buffers, with room for each worker.  */
void place_locals (nest *);

#endif
