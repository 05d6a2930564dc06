/* Passing an element from one iteration to the next in a value.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j in [1, n)                 the body, for j = 1
       a[j] += a[j − 1]              x = a[1]
                                     for j in [2, n)
                                       a[j] = x = a[j] + x

   It need not wait for memory, and may be a scan.  Its first iteration goes
   ahead, so that what is loaded at the start is known to be there.  */

#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/partition.h"
#include "loop/transform/transform.h"

/* Whether STORE is made in every iteration of LOOP, which writes its array in
   no other way.  */
static bool
is_sole_store (const nest *n, const ir_node *loop, const memory_access *store)
{
  if (store->node->op != IR_STORE || ir_parent (store->node) != loop)
    return false;
  VEC_FOR_EACH (other, n->accesses)
    if (*other != store && (*other)->writes
        && ir_is_inside ((*other)->node, loop)
        && may_share_memory (n, store, *other))
      return false;
  return true;
}

/* The loads of what STORE wrote in the iteration before.  */
static access_list
find_followers (nest *n, const ir_node *loop, const memory_access *store)
{
  access_list loads = { 0 };
  int direction = walk_direction (n, store);
  const poly *behind = poly_shift (&n->algebra, store->offset,
                                   -direction * (int64_t)store->bytes);
  VEC_FOR_EACH (a, store->array->accesses)
    if (direction && (*a)->node->op == IR_LOAD
        && ir_is_inside ((*a)->node, loop) && (*a)->base == store->base
        && (*a)->node->type == ir_access_type (store->node)
        && poly_equal ((*a)->offset, behind))
      VEC_PUSH (n->arena, loads, *a);
  return loads;
}

/* Replaces LOADS by a carried value.  LOOP's first iteration has gone ahead,
   and had the counter FIRST.  */
static void
carry (nest *n, ir_node *loop, ir_node *first, const memory_access *store,
       const access_list *loads)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *if_runs
      = ir_if (&b, ir_binary (&b, IR_SLT, first, ir_upper (loop)));
  b = ir_at_end (n->fn, if_runs->blocks[0]);
  ir_map at_first = { .arena = n->arena };
  ir_map_put (&at_first, ir_counter (loop), first);
  ir_node *stored
      = emit_load_like (&b, store->node, ir_access_type (store->node),
                        ir_binary (&b, IR_PTRADD, store->base,
                                   poly_emit (&b, store->offset, &at_first)));

  unsigned index = ir_add_carried (
      n->fn, loop,
      ir_merge (n->fn, if_runs, stored, ir_const (n->fn, stored->type, 0)));
  *ir_next (loop, index) = ir_operand (store->node, 1);
  VEC_FOR_EACH (load, *loads)
    {
      ir_replace ((*load)->node, ir_carried (loop, index));
      ir_remove ((*load)->node);
    }
}

/* A wavefront has threads as well, and needs the table as it is.  */
static bool
suits_wavefront (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_parent (loop);
  return rows->op == IR_FOR && loop_dependences (n, rows)->obstacle.reason
         && perfect_inner (n, rows) == loop
         && !ir_is_inside (ir_lower (loop), rows)
         && !ir_is_inside (ir_upper (loop), rows)
         && jit_enabled (n->job, DAVIT_STEP_WAVEFRONT)
         && find_skew (n, rows, loop) >= 0;
}

static bool
forward_in (nest *n, ir_node *loop)
{
  if (!is_counted (loop) || loops_in (n->arena, ir_body (loop)).count
      || range_of (n->algebra.ranges, ir_lower (loop)).upper >= INT64_MAX)
    return false;
  VEC_FOR_EACH (store, n->accesses)
    {
      if (!is_sole_store (n, loop, *store))
        continue;
      /* Floats are never scanned, and a nest of one such loop is dropped.  */
      if (ir_is_float (ir_access_type ((*store)->node))
          && ir_parent (loop) == n->version)
        continue;
      access_list loads = find_followers (n, loop, *store);
      if (!loads.count || suits_wavefront (n, loop))
        continue;
      ir_node *first = ir_lower (loop);
      peel_iterations (n->fn, loop, 1);
      carry (n, loop, first, *store, &loads);
      return true;
    }
  return false;
}

void
forward_stores (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR && forward_in (n, loop))
      {
        nest_refresh (n);
        nest_record (n, DAVIT_STEP_FORWARD_STORES, loop, NULL);
      }
}
