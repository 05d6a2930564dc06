/* Parallel loops that are nested closely enough to be spread together.
   SPDX-License-Identifier: GPL-3.0-or-later

   What stands between two loops of a band only computes, so each thread may
   do it again.  The inner bounds may depend on the outer counters; threads
   past them do nothing.  */

#include "map/gpu/band.h"

#include "analysis/slice.h"
#include "map/gpu/access.h"
#include "map/gpu/host.h"
#include "map/gpu/parallel.h"
#include "map/gpu/traffic.h"

/* Finding.  */

/* Whether NODE may be done again at any time in SCOPE.  */
static bool
is_repeatable (const ir_node *node, const ir_node *scope)
{
  if (node->op != IR_IF)
    return node->op == IR_YIELD || ir_traits (node) & IR_PURE
           || (node->op == IR_LOAD && !nodes_may_conflict (node, scope));
  for (unsigned i = 0; i < 2; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (!is_repeatable (inner, scope))
        return false;
  return true;
}

/* The one loop in BLOCK, maybe under a branch, if all else there is so.  */
static ir_node *
sole_loop (const ir_block *block, const ir_node *scope)
{
  ir_node *loop = NULL;
  IR_FOR_EACH_NODE (node, block)
    if (is_repeatable (node, scope))
      continue;
    else if (loop || !node->blocks[0])
      return NULL;
    else
      loop = node;
  if (!loop || loop->op != IR_IF)
    return loop;
  bool is_in_else = is_empty_block (loop->blocks[0]);
  return !loop->results.count && is_empty_block (loop->blocks[!is_in_else])
             ? sole_loop (loop->blocks[is_in_else], scope)
             : NULL;
}

/* Whether INNER carries just what OUTER does, in any order.  */
static bool
carries_through (nest *n, const ir_node *outer, const ir_node *inner)
{
  carry_list carried = classify_carried (n->fn, outer);
  if (inner->results.count != carried.count)
    return false;
  for (unsigned i = 0; i < carried.count; i++)
    {
      const ir_node *next = *ir_next (outer, i);
      if (carried.items[i].kind != CARRY_REDUCTION || next->op != IR_RESULT
          || next->owner != inner
          || *ir_initial (inner, (unsigned)next->imm) != ir_carried (outer, i))
        return false;
    }
  return true;
}

bool
has_bounds_from_memory (nest *n, ir_node *loop, const ir_node *scope)
{
  node_set needed = { .arena = n->arena };
  add_slice (&needed, ir_lower (loop), scope);
  add_slice (&needed, ir_upper (loop), scope);
  IR_FOR_EACH_NESTED (node, ir_body (scope))
    if (node->op == IR_LOAD && !(node->flags & IR_READONLY)
        && set_has (&needed, node))
      return true;
  return false;
}

static void
add_dimension (band *it, ir_node *loop, const poly *most)
{
  ir_node *zero = ir_const (it->nest->fn, IR_I64, 0);
  it->dimensions[it->count++]
      = (dimension){ loop, most,
                     .share = { 1, 1, 1, .thread = zero, .block = zero } };
}

band
find_band (nest *n, ir_node *loop)
{
  algebra *al = &n->algebra;
  bounder bd = bounder_for (al, loop);
  band it = { .nest = n };
  add_dimension (&it, loop, poly_atom (al, emit_trip_count (&bd.b, loop)));
  while (it.count < MAX_BAND)
    {
      ir_node *outer = innermost (&it),
              *inner = sole_loop (ir_body (outer), loop);
      if (!inner || !is_parallel (n, inner)
          || !carries_through (n, outer, inner)
          || has_bounds_from_memory (n, inner, loop))
        break;
      const poly *most = upper_bound (&bd, trip_count (al, inner),
                                      domain_of (al, inner->block));
      if (!most)
        break;
      add_dimension (&it, inner, most);
    }
  it.is_valid = bd.valid;

  double least = 0;
  for (unsigned i = 0; i < it.count; i++)
    {
      double cost = traffic_along (n, ir_body (innermost (&it)),
                                   it.dimensions[i].loop);
      if (i == 0 || cost <= least)
        least = cost, it.fastest = i;
    }
  return it;
}

/* Positions.  */

ir_node *
count_blocks (band *it)
{
  const int64_t too_many = INT64_C (1) << 31;
  bounder bd = bounder_for (&it->nest->algebra, it->dimensions[0].loop);
  ir_builder *b = &bd.b;
  ir_node *total = ir_i64 (b, 1);
  for (dimension *d = it->dimensions; d < it->dimensions + it->count; d++)
    {
      ir_node *most
          = ir_binary_imm (b, IR_SMAX, bound_value (&bd, d->most), 0);
      d->blocks = ir_binary_imm (
          b, IR_UMIN,
          ceiling_quotient (b, most, ir_i64 (b, block_span (&d->share))),
          too_many);
      total = ir_binary_imm (
          b, IR_UMIN, ir_binary (b, IR_MUL, total, d->blocks), too_many);
    }
  decline_unless (b, both (b, it->is_valid, bd.valid), DAVIT_REASON_GPU_LIMIT);
  return total;
}

/* Takes the lowest digit, of base RADIX, off *NUMBER.  */
static ir_node *
take_digit (ir_builder *b, ir_node **number, ir_node *radix)
{
  ir_node *rest = ir_binary (b, IR_UDIV, *number, radix);
  ir_node *digit = ir_binary (b, IR_UREM, *number, radix);
  *number = rest;
  return digit;
}

void
take_positions (band *it, const kernel *k, ir_builder *b)
{
  ir_node *thread = ir_operand (k->thread, 0),
          *block = ir_operand (k->block, 0);
  ir_builder ahead = ir_before (b->fn, k->launch);
  for (unsigned turn = 0; turn < it->count; turn++)
    {
      /* The fastest, and then the others from the inside out.  */
      unsigned i = turn ? it->count - turn : it->fastest;
      dimension *d = &it->dimensions[turn && i <= it->fastest ? i - 1 : i];
      unsigned threads = d->share.threads;
      if (threads > 1)
        d->share.thread = number_below (
            b, take_digit (b, &thread, ir_const (b->fn, IR_I32, threads)),
            threads);
      if (!d->blocks)
        {
          d->share.turns = 0;
          continue;
        }
      ir_node *radix
          = ir_convert (&ahead, IR_TRUNC, IR_I32,
                        ir_binary_imm (&ahead, IR_UMAX, d->blocks, 1));
      ir_node *digit
          = turn + 1 < it->count ? take_digit (b, &block, radix) : block;
      d->share.block = number_below (b, digit, INT32_MAX);
    }
}

ir_nodes
spread_band (band *it, unsigned count)
{
  ir_nodes results = { 0 };
  while (count-- > 0)
    results = spread (it->nest, it->dimensions[count].loop,
                      &it->dimensions[count].share);
  return results;
}
