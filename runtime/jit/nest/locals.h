/* Finding room for large and variable `local's.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_NEST_LOCALS_H
#define DAVIT_JIT_NEST_LOCALS_H

#include "jit/nest/nest.h"

enum
{
  LARGEST_ON_STACK = 32 << 10
};

/* Computes ahead of the nest the most bytes that LOCAL ever has.  */
ir_node *emit_largest_size (nest *, const ir_node *local);

/* Moves the nest's locals that do not suit the stack to scratch buffers, with
   room for each worker.  */
void place_locals (nest *);

#endif
