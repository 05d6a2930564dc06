/* Blocking a loop in which each iteration uses all the earlier ones.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j                            for each block of j, from b
       for k in [0, j)                  for j in the block
         x[j] −= l[j][k] * x[k]           for k in [0, b) ...
       x[j] /= l[j][j]                    for k in [b, j) ...
                                          x[j] /= l[j][j]

   Nothing changes order here.  But the long part, up to b, now needs nothing
   from the block, so distribution can give it a parallel loop of its own.
   Substitutions and left-looking factorisations have this form.  If the long
   part is a reduction that may be reordered, as in dynamic programming over
   intervals, it also goes ahead of whatever else updates its element.  */

#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/reduction.h"
#include "loop/analysis/stride.h"
#include "loop/transform/partition.h"
#include "loop/transform/transform.h"

enum
{
  /* Enough for the widest vectors, and little beside the long part.  */
  BLOCK = 32
};

static bool
walks_across (nest *n, const ir_node *inner, const ir_node *outer)
{
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, inner) && walks_down_column (n, *a, outer))
      return true;
  return false;
}

/* Whether INNER gains one iteration with each of OUTER's, and is no good for
   vectors by itself.  */
static bool
grows_with (nest *n, const ir_node *inner, const ir_node *outer)
{
  if (!is_counted (inner) || ir_is_inside (ir_lower (inner), outer)
      || loops_in (n->arena, ir_body (inner)).count)
    return false;
  const poly *rest, *end = poly_of (&n->algebra, ir_upper (inner));
  int64_t step;
  return poly_is_constant (
             poly_factor (&n->algebra, end, ir_counter (outer), &rest), &step)
         && step == 1 && !poly_varies (rest, outer)
         && (thread_obstacle (n, inner).reason
             || walks_across (n, inner, outer));
}

/* The first loop in OUTER, if that is a triangle's.  */
static ir_node *
triangle_in (nest *n, const ir_node *outer)
{
  if (!is_counted (outer) || outer->results.count
      || loop_dependences (n, outer)->obstacle.reason
             != DAVIT_REASON_DEPENDENCE
      || poly_range (&n->algebra, trip_count (&n->algebra, outer)).upper
             < (ir_int)2 * BLOCK)
    return NULL;
  IR_FOR_EACH_NODE (node, ir_body (outer))
    if (ir_is_loop (node))
      return grows_with (n, node, outer) ? node : NULL;
  return NULL;
}

/* Whether INNER only reduces, from nothing that is stored or loaded ahead of
   it in the same iteration of OUTER.  Sets AHEAD to what it needs there.  */
static bool
can_go_first (nest *n, const ir_node *outer, ir_node *inner, node_set *ahead)
{
  carry_list carried = classify_carried (n->fn, inner);
  VEC_FOR_EACH (each, carried)
    if (each->kind != CARRY_REDUCTION
        || ir_is_float (inner->results.items[each - carried.items]->type))
      return false;
  if (!carried.count || ir_nested_traits (inner) & (IR_WRITES | IR_EFFECT))
    return false;
  add_slice (ahead, inner, outer);
  IR_FOR_EACH_NESTED (node, ir_body (inner))
    VEC_FOR_EACH (operand, node->operands)
      if (!ir_is_inside (*operand, inner))
        add_slice (ahead, *operand, outer);
  dependence_query at_once = { outer, .distances = { { outer, 0, 0 } } };
  for (const ir_node *node = inner->prev; node; node = node->prev)
    if (set_has (ahead, node) ? !(ir_traits (node) & IR_PURE)
                              : may_not_return (node))
      return false;
  VEC_FOR_EACH (store, n->accesses)
    VEC_FOR_EACH (load, n->accesses)
      if ((*store)->position < (*load)->position
          && ir_is_inside ((*store)->node, outer)
          && ir_is_inside ((*load)->node, inner)
          && may_depend (n, *store, *load, at_once))
        return false;
  return true;
}

/* Moves LONG_PART to the start of OUTER, behind the nodes of AHEAD, and joins
   its results to those that REST starts from.  */
static void
go_first (nest *n, const ir_node *outer, ir_node *long_part, ir_node *rest,
          const node_set *ahead)
{
  carry_list carried = classify_carried (n->fn, long_part);
  ir_node **total = ARENA_ARRAY (n->arena, ir_node *, carried.count);
  for (unsigned i = 0; i < carried.count; i++)
    {
      total[i] = *ir_initial (long_part, i);
      *ir_initial (long_part, i) = partial_start (
          n->fn, &carried.items[i],
          neutral_value (n->fn, carried.items[i].op, total[i]->type));
    }
  ir_builder b = ir_before (n->fn, rest);
  combine_partials (&b, &carried, total, long_part->results.items);
  for (unsigned i = 0; i < carried.count; i++)
    *ir_initial (rest, i) = total[i];
  ir_node *place = long_part->next;
  IR_FOR_EACH_NODE_SAFE (node, ir_body (outer))
    if (node == long_part)
      break;
    else if (!set_has (ahead, node))
      ir_move_before (node, place);
}

static void
block_triangle (nest *n, ir_node *outer, ir_node *inner)
{
  ir_function *fn = n->fn;
  const poly *end = poly_of (&n->algebra, ir_upper (inner));
  bool has_room = true;
  for (unsigned i = 0; i < 2; i++)
    has_room &= range_of (n->algebra.ranges, ir_operand (inner, i)).upper
                < INT64_MAX - BLOCK;
  node_set ahead = { .arena = n->arena };
  bool goes_first = can_go_first (n, outer, inner, &ahead);
  ir_builder b = ir_before (fn, outer);
  ir_node *blocks = ir_for (
      &b, ir_i64 (&b, 0),
      ceiling_quotient (&b, emit_trip_count (&b, outer), ir_i64 (&b, BLOCK)),
      1);
  ir_move_before (outer, ir_body (blocks)->last);

  b = ir_before (fn, outer);
  ir_node *skipped
      = edit_exact (&b, IR_MUL, ir_counter (blocks), ir_i64 (&b, BLOCK));
  ir_node *first = edit_exact (&b, IR_ADD, ir_lower (outer), skipped);
  /* The test always holds, and tells the analysis so.  */
  ir_node *if_within
      = ir_if (&b, ir_binary (&b, IR_SLT, first, ir_upper (outer)));
  ir_move_before (outer, if_within->blocks[0]->last);
  b = ir_before (fn, outer);
  ir_node *length = ir_binary_imm (
      &b, IR_SMIN, edit_exact (&b, IR_SUB, ir_upper (outer), first), BLOCK);
  outer->operands.items[0] = first;
  outer->operands.items[1] = edit_exact (&b, IR_ADD, first, length);
  ir_map at_first = { .arena = n->arena };
  ir_map_put (&at_first, ir_counter (outer), first);
  ir_node *point = poly_emit (&b, end, &at_first);
  ir_node *resume = ir_binary (&b, IR_SMAX, point, ir_lower (inner));
  ir_node *long_part
      = partition_loop (fn, inner, 1, &(cut){ point, resume }, 1)->loop;
  b = ir_before (fn, inner);
  /* This bound changes nothing, but shows how short the rest is.  */
  if (has_room)
    inner->operands.items[1]
        = ir_binary (&b, IR_SMIN, ir_upper (inner),
                     edit_exact (&b, IR_ADD, resume, ir_i64 (&b, BLOCK)));
  if (goes_first)
    go_first (n, outer, long_part, inner, &ahead);
}

/* Whether INNER, which carries nothing, follows a store of an integer.  */
static bool
follows_update (const ir_node *inner)
{
  for (const ir_node *node = inner->prev; node; node = node->prev)
    if (node->op == IR_STORE && ir_is_int (ir_access_type (node)))
      return !inner->results.count;
  return false;
}

static void
block_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (thread_obstacle (n, *loop).reason)
      {
        ir_node *inner = triangle_in (n, *loop);
        if (inner && follows_update (inner)
            && replace_by_scalars_in (n, inner))
          inner = triangle_in (n, *loop);
        if (!inner)
          {
            block_in (n, ir_body (*loop));
            continue;
          }
        block_triangle (n, *loop, inner);
        nest_record (n, DAVIT_STEP_TRIANGLES, *loop, "blocked");
        nest_refresh (n);
      }
}

void
block_triangles (nest *n)
{
  block_in (n, nest_body (n));
}
