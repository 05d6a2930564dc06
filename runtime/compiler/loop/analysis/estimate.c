/* Guessing how often loops and branches run, and how much they do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/estimate.h"

#include "analysis/slice.h"
#include "analysis/work.h"

enum
{
  /* For choosing among plans.  */
  UNKNOWN_TRIPS = 256,
  UNKNOWN_WHILE_TRIPS = 24
};

static double
at_least_one (ir_int trips)
{
  return trips > 1 ? (double)trips : 1;
}

double
guess_trips (algebra *al, const ir_node *loop, const ir_node *scope)
{
  if (loop->flags & IR_RARE)
    return 1;
  if (loop->op != IR_FOR)
    return UNKNOWN_WHILE_TRIPS;
  const poly *trips = trip_count (al, loop);
  ir_int most = greatest_value (al, trips);
  double limit
      = ir_is_const (ir_go_on (loop), 1) ? UNKNOWN_TRIPS : UNKNOWN_WHILE_TRIPS;
  if (poly_is_constant (trips, NULL) && limit == UNKNOWN_TRIPS)
    return at_least_one (most);
  /* Bounds from memory are those of a sparse row, or of a list.  */
  POLY_FOR_EACH (term, trips ? trips : poly_constant (al, 0))
  if (term->degree && term->atoms[0]->op == IR_LOAD
      && ir_is_inside (term->atoms[0], scope))
    limit = UNKNOWN_WHILE_TRIPS;
  return (double)most < limit ? at_least_one (most) : limit;
}

ir_node *
emit_most_trips (bounder *bd, const ir_node *loop)
{
  algebra *al = bd->algebra;
  ir_builder *b = &bd->b;
  const poly *trips = loop->op == IR_FOR ? trip_count (al, loop) : NULL;
  const poly *most = upper_bound (bd, trips, domain_of (al, loop->block));
  return most ? ir_binary_imm (b, IR_SMAX, poly_emit (b, most, NULL), 0)
              : NULL;
}

ir_node *
emit_trips (bounder *bd, const ir_node *loop)
{
  ir_builder *b = &bd->b;
  ir_node *count = emit_most_trips (bd, loop);
  if (!count)
    return ir_i64 (b, GUESSED_TRIPS);
  if (!ir_is_const (ir_go_on (loop), 1))
    return ir_binary_imm (b, IR_SMIN, count, GUESSED_TRIPS);
  if (!poly_varies (trip_count (bd->algebra, loop), bd->scope))
    return count;
  return ir_binary_imm (b, IR_LSHR, ir_binary_imm (b, IR_ADD, count, 1), 1);
}

int64_t
straight_work (const ir_block *block)
{
  int64_t work = ir_is_loop (block->owner) ? ITERATION_WORK : 0;
  IR_FOR_EACH_NODE (node, block)
    work += node->blocks[0] ? 0 : work_of (node);
  return work;
}

static void
add_times (ir_builder *b, ir_node **total, ir_node *each, ir_node *times)
{
  *total = edit_folded (b, IR_ADD, 0, *total,
                        edit_folded (b, IR_MUL, 0, each, times));
}

workload
emit_workload (nest *n, bounder *bd, const ir_block *block,
               loop_test *is_spread)
{
  ir_builder *b = &bd->b;
  int64_t straight = straight_work (block);
  workload total
      = { ir_i64 (b, straight), ir_i64 (b, straight), ir_i64 (b, 0) };
  ir_node *once = ir_i64 (b, 1);
  IR_FOR_EACH_NODE (node, block)
    for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
      {
        workload each = emit_workload (n, bd, node->blocks[i], is_spread);
        ir_node *trips = ir_is_loop (node) ? emit_trips (bd, node) : once;
        add_times (b, &total.work, each.work, trips);
        if (!is_spread)
          continue;
        bool is_parallel = is_spread (n, node);
        add_times (b, &total.depth, each.depth, is_parallel ? once : trips);
        add_times (b, &total.starts, is_parallel ? once : each.starts,
                   is_parallel ? once : trips);
      }
  return total;
}

ir_node *
emit_work (nest *n, ir_node *loop)
{
  bounder bd = bounder_for (&n->algebra, loop);
  return ir_binary (&bd.b, IR_MUL, emit_trips (&bd, loop),
                    emit_workload (n, &bd, ir_body (loop), NULL).work);
}

bool
is_uneven (nest *n, const ir_node *loop)
{
  node_set varying = varying_in (n->arena, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node) && set_has (&varying, node))
      return true;
  return false;
}
