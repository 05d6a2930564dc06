/* Questions about accesses that have their device addresses.
   SPDX-License-Identifier: GPL-3.0-or-later

   The nest's own analysis ends there, since the loops are about to be copied
   and cut.  What it has found goes with each access as its alias scope.  */

#ifndef DAVIT_MAP_GPU_ACCESS_H
#define DAVIT_MAP_GPU_ACCESS_H

#include "analysis/alias.h"
#include "loop/analysis/nest.h"

enum
{
  /* The most that one access moves.  */
  WIDEST_ACCESS = 16
};

static inline bool
fits_in_vectors (ir_type type)
{
  return type != IR_PTR && ir_bytes (type) < WIDEST_ACCESS;
}

/* Whether A moves by a constant, *BYTES, in each iteration of LOOP.  */
bool has_step (nest *, const memory_access *a, const ir_node *loop,
               int64_t *bytes);

/* Whether BYTES can divide OFFSET throughout SCOPE, given the right values of
   what is invariant there.  */
bool may_be_aligned (nest *, const poly *offset, unsigned bytes,
                     const ir_node *scope);

/* If so, a bool for whether it divides BASE + OFFSET.  B is ahead of SCOPE.  A
   base from inside SCOPE is taken to be aligned.  */
ir_node *emit_is_aligned (nest *, ir_builder *b, ir_node *base,
                          const poly *offset, unsigned bytes,
                          const ir_node *scope);

#endif
