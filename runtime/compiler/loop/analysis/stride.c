/* How an access moves from one iteration of a loop to the next.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/stride.h"

#include <stdlib.h>

#include "analysis/slice.h"
#include "loop/analysis/delinearise.h"

bool
moves_with (nest *n, ir_node *value, const ir_node *loop)
{
  if (!ir_is_inside (value, loop))
    return false;
  if (ir_counted_loop (value))
    return value == ir_counter (loop);
  node_set needed = { .arena = n->arena };
  add_slice (&needed, value, loop);
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    if (set_has (&needed, *arg))
      return true;
  return false;
}

const poly *
stride_in (nest *n, const memory_access *a, const ir_node *loop)
{
  if (!a->offset || loop->op != IR_FOR)
    return NULL;
  const poly *rows
      = a->via && is_rooted (a->array) ? stride_in (n, a->via, loop) : NULL;
  if (rows && rows->count)
    return poly_atom (&n->algebra, a->base);
  if (!rows && moves_with (n, a->base, loop))
    return NULL;
  POLY_FOR_EACH (term, a->offset)
  for (unsigned i = 0; i < term->degree; i++)
    if (term->atoms[i] != ir_counter (loop)
        && moves_with (n, term->atoms[i], loop))
      return NULL;
  return poly_factor (&n->algebra, a->offset, ir_counter (loop), NULL);
}

bool
stands_still (nest *n, const memory_access *a, const ir_node *loop)
{
  const poly *stride = stride_in (n, a, loop);
  return !ir_is_inside (a->node, loop) || (stride && !stride->count);
}

bool
walks_down_column (nest *n, const memory_access *a, const ir_node *columns)
{
  const ir_node *inner = ir_loop_around (a->node);
  int64_t step, down;
  return ir_is_inside (inner, columns)
         && poly_is_constant (stride_in (n, a, columns), &step)
         && step == a->bytes
         && (!poly_is_constant (stride_in (n, a, inner), &down)
             || llabs (down) > SHORTEST_ROW * step);
}

int
walk_direction (nest *n, const memory_access *a)
{
  const ir_node *walk = ir_parent (a->node);
  const poly *rest;
  int64_t step;
  if (!a->offset || !is_counted (walk) || ir_is_inside (a->base, walk)
      || !poly_is_constant (
          poly_factor (&n->algebra, a->offset, ir_counter (walk), &rest),
          &step)
      || poly_varies (rest, walk))
    return 0;
  return step == a->bytes ? 1 : -step == a->bytes ? -1 : 0;
}

bool
walks_ahead_of (nest *n, const memory_access *a, const memory_access *store,
                int64_t *steps)
{
  int64_t bytes;
  if (a->node->block != store->node->block
      || ir_access_type (a->node) != ir_access_type (store->node)
      || !constant_distance (store, a, &bytes))
    return false;
  *steps = bytes / a->bytes * walk_direction (n, store);
  return bytes % a->bytes == 0;
}
