/* Making one loop of two that go through the same memory without a gap.
   SPDX-License-Identifier: GPL-3.0-or-later

     for x in [0, w)                    for i in [0, w · depth)
       for c in [0, depth)                to[i] = f (from[i])
         to[x · depth + c] = f (from[x · depth + c])

   Short rows then fill whole vectors, and long ones have one tail in all.  */

#include "analysis/edit.h"
#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  LONG_ROW = 256
};

/* Whether A goes as far with each iteration of OUTER as with a whole run of
   INNER.  */
static bool
leaves_no_gap (nest *n, const memory_access *a, const ir_node *outer,
               const ir_node *inner)
{
  algebra *al = &n->algebra;
  if (!a->offset || ir_is_inside (a->base, outer))
    return false;
  const poly *rest;
  const poly *step = poly_factor (al, a->offset, ir_counter (inner), &rest);
  const poly *row
      = rest ? poly_factor (al, rest, ir_counter (outer), &rest) : NULL;
  const poly *run = poly_multiply (al, step, trip_count (al, inner));
  return row && run && rest && !poly_varies (rest, outer)
         && !poly_varies (run, outer) && poly_equal (row, run);
}

/* Whether OUTER's body needs the counters for nothing but addresses.  */
static bool
only_addresses_count (nest *n, const ir_node *outer, const ir_node *inner)
{
  node_set counted = { .arena = n->arena };
  set_add (&counted, ir_counter (outer));
  set_add (&counted, ir_counter (inner));
  IR_FOR_EACH_NESTED (node, ir_body (outer))
    for (unsigned i = ir_is_load_or_store (node); i < node->operands.count;
         i++)
      if (!set_has (&counted, ir_operand (node, i)))
        continue;
      else if (ir_can_speculate (node) || node->op == IR_ASSUME)
        set_add (&counted, node);
      else
        return false;
  return true;
}

static bool
can_collapse (nest *n, const ir_node *outer, const ir_node *inner)
{
  const poly *trips = trip_count (&n->algebra, inner);
  if (!trips || poly_range (&n->algebra, trips).lower >= LONG_ROW
      || ir_is_inside (ir_lower (inner), outer)
      || ir_is_inside (ir_upper (inner), outer)
      || loops_in (n->arena, ir_body (inner)).count
      || !is_freely_parallel (n, outer) || !is_freely_parallel (n, inner)
      || !only_addresses_count (n, outer, inner))
    return false;
  bool writes = false;
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, outer))
      {
        if (!ir_is_inside ((*a)->node, inner)
            || !ir_is_load_or_store ((*a)->node)
            || !leaves_no_gap (n, *a, outer, inner))
          return false;
        writes |= (*a)->writes;
      }
  return writes;
}

/* OUTER stays, since what is known of it holds for the whole.  */
static void
collapse (nest *n, ir_node *outer, ir_node *inner)
{
  ir_builder b = ir_before (n->fn, outer);
  ir_node *rows = emit_trip_count (&b, outer);
  ir_node *all = edit_exact (&b, IR_MUL, rows, emit_trip_count (&b, inner));
  ir_map map = { .arena = n->arena };
  ir_map_put (&map, ir_counter (outer), ir_lower (outer));
  ir_map_put (&map, ir_counter (inner), ir_counter (outer));
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, outer))
      {
        ir_builder at = ir_before (n->fn, (*a)->node);
        (*a)->node->operands.items[0] = ir_binary (
            &at, IR_PTRADD, (*a)->base, poly_emit (&at, (*a)->offset, &map));
      }
  outer->operands.items[0] = ir_lower (inner);
  outer->operands.items[1] = edit_exact (&b, IR_ADD, ir_lower (inner), all);
  ir_replace (ir_counter (inner), ir_counter (outer));
  edit_move_contents (ir_body (inner), inner);
  ir_remove (inner);
  nest_record (n, DAVIT_STEP_COLLAPSE, outer, "its rows joined");
}

static bool
collapse_once (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (outer, loops)
    {
      /* A sweep in time has more to gain from its rows.  */
      if (thread_obstacle (n, *outer).reason
          && loops_in (n->arena, ir_body (*outer)).count > 1)
        continue;
      ir_node *inner = perfect_inner (n, *outer);
      if (inner && can_collapse (n, *outer, inner))
        {
          collapse (n, *outer, inner);
          return true;
        }
      if (collapse_once (n, ir_body (*outer)))
        return true;
    }
  return false;
}

void
collapse_loops (nest *n)
{
  while (collapse_once (n, nest_body (n)))
    {
      opt_remove_dead (n->fn, nest_body (n));
      nest_prepare (n);
    }
}
