/* Writing the vector form of a loop's body.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_NEST_WIDEN_H
#define DAVIT_JIT_NEST_WIDEN_H

#include "jit/nest/lanes.h"

typedef struct widener
{
  const lane_view *view;
  ir_builder b;
  unsigned lanes;
  /* No iteration touches what another writes, so stores may be delayed.  */
  bool independent;

  /* The new form of each uniform value, with the first lane's counter; and of
     each varying one.  */
  ir_map scalars, vectors;
  ir_map preloaded; /* Loads whose vector is already at hand.  */

  /* The lanes that run, or null for all.  Whatever is uniform runs as if one
     did, so an empty mask is branched around unless that does no harm.  */
  ir_node *mask;

  /* Stores that wait for the other fields of their element.  */
  access_list delayed;
} widener;

/* A widener for the iterations from FIRST on, which writes at B.  */
widener widener_for (const lane_view *, ir_builder b, unsigned lanes,
                     ir_node *first);

/* Writes BLOCK, but for its yield.  */
void widen_block (widener *, const ir_block *block);

/* The new form of the old VALUE, as a vector.  */
ir_node *widened (widener *, ir_node *value);

ir_node *splat (ir_builder *, ir_node *scalar, unsigned lanes);

/* The vector 0, STEP, 2·STEP ... of the integer ELEMENT.  */
ir_node *ramp (ir_builder *, ir_type element, unsigned lanes, int64_t step);

/* LANES lanes of VECTOR, from number FIRST on.  */
ir_node *extract (ir_builder *, ir_node *vector, unsigned first,
                  unsigned lanes);

/* Loads and stores; see widen-memory.c.  */

void widen_access (widener *, const memory_access *);

/* Sets COLUMNS[t] to what the transposable LOAD gives when the counter of its
   loop is AT + t, for as many t as fit in TRANSPOSE_BYTES.  */
void load_transposed (widener *, const memory_access *load, ir_node *at,
                      ir_node **columns);

#endif
