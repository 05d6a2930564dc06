/* What the vector forms of loads and stores are made from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_VECTOR_WIDEN_MEMORY_H
#define DAVIT_MAP_VECTOR_WIDEN_MEMORY_H

#include "map/vector/widen.h"

static inline algebra *
algebra_of (const widener *w)
{
  return &w->view->nest->algebra;
}

static inline ir_type
wide_type (const widener *w, const memory_access *a)
{
  return ir_vector (ir_access_type (a->node), w->lanes);
}

static inline int *
new_picks (const widener *w)
{
  return ARENA_ARRAY (w->b.fn->arena, int, w->lanes);
}

/* A's base, which is uniform, plus OFFSET as the first lane has it.  */
ir_node *address_at (widener *w, const memory_access *a, const poly *offset,
                     int64_t more);

/* Loads, or stores VALUE, from ADDRESS on.  */
ir_node *move_contiguous (widener *w, const memory_access *a, ir_node *address,
                          ir_node *value, ir_node *mask);

/* A shuffle of the lanes of MASK, which are off where PICKS is negative.  */
ir_node *shuffle_mask (widener *w, ir_node *mask, const int *picks,
                       ir_type element);

/* For LAYOUT_INTERLEAVED; see widen-fields.c.  A load has no mask.  */
ir_node *load_interleaved (widener *, const memory_access *);
void store_interleaved (widener *, const memory_access *);

#endif
