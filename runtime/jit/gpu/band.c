/* Parallel loops that are nested closely enough to be spread together.
   SPDX-License-Identifier: GPL-3.0-or-later

   What stands between two loops of a band only computes, so each thread may
   do it again.  The inner bounds may depend on the outer counters; threads
   past them do nothing.  */

#include "jit/gpu/band.h"

#include "jit/gpu/access.h"
#include "jit/gpu/host.h"
#include "jit/gpu/parallel.h"
#include "jit/gpu/traffic.h"
#include "jit/nest/lanes.h"
#include "jit/nest/restructure.h"

enum
{
  /* Bounds the nodes of one turn.  */
  LARGEST_TURN = 640,
  LARGEST_SERIAL_TURN = 256,
  LONGEST_STEP = 64,
  INTERLEAVED_WIDTH = 4,
  BLOCKED_ROWS = 4,
  /* Spread the cost of combining over several turns.  */
  REDUCTION_TURNS = 8
};

/* Finding.  */

/* The one loop in BLOCK, maybe under a branch, if all else there may be done
   again at any time in SCOPE.  */
static ir_node *
sole_loop (const ir_block *block, const ir_node *scope)
{
  ir_node *loop = NULL;
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_YIELD || ir_traits (node) & IR_PURE
        || (node->op == IR_LOAD && is_steady_in (node, scope)))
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

static bool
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

/* Sharing.  */

static unsigned
power_of_two_above (ir_int value, unsigned limit)
{
  unsigned power = 1;
  while (power < value && power < limit)
    power *= 2;
  return power;
}

/* Makes HOW take as many iterations of LOOP as fill whole vectors of its
   widest stream, starting where its first store or load is aligned.  */
static void
align_turns (nest *n, const ir_node *loop, unsigned most_nodes, share *how)
{
  int64_t longest = 0, step;
  bool stores = false;
  how->layout = SHARE_ALIGNED;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      if (!is_plain_access (node))
        continue;
      memory_access a = locate (n, node);
      if (a.base->op == IR_LOCAL || !has_step (n, &a, loop, &step) || step <= 0
          || step > LONGEST_STEP || step < longest
          || (step == longest && (stores || !a.writes)))
        continue;
      longest = step;
      stores = a.writes;
      how->width = (unsigned)(WIDEST_ACCESS
                              / greatest_common_divisor (step, WIDEST_ACCESS));
      int64_t constant = poly_constant_term (a.offset);
      how->phase
          = (constant / step - (constant % step < 0)) & (how->width - 1);
    }
  while (how->width > 1 && how->width * node_count (loop) > most_nodes)
    how->width /= 2;
}

/* Whether neighbouring iterations of LOOP load the same elements.  */
static bool
reuses_loads (nest *n, const ir_node *loop, const ir_node *body)
{
  algebra *al = &n->algebra;
  IR_FOR_EACH_NESTED (node, ir_body (body))
    {
      if (node->op != IR_LOAD)
        continue;
      memory_access a = locate (n, node);
      const poly *step = stride_in (n, &a, loop);
      if (step && !step->count && ir_parent (node) != body)
        return true;
      for (ir_node *other = node->next; step && step->count && other;
           other = other->next)
        {
          if (other->op != IR_LOAD || other->extent != node->extent)
            continue;
          const poly *gap
              = poly_subtract (al, locate (n, other).offset, a.offset);
          if (poly_equal (gap, step)
              || poly_equal (gap, poly_scale (al, step, -1)))
            return true;
        }
    }
  return false;
}

static void
choose_widths (band *it, bool vectors)
{
  nest *n = it->nest;
  const ir_node *body = innermost (it);
  dimension *fastest = &it->dimensions[it->fastest];
  bool has_loops = holds_op (body, IR_FOR) || holds_op (body, IR_WHILE);
  unsigned size = node_count (body);
  if (holds_op (body, IR_LOCAL))
    return;
  if (!has_loops && vectors)
    align_turns (n, fastest->loop, LARGEST_TURN, &fastest->share);
  else if (!has_loops && size * INTERLEAVED_WIDTH <= LARGEST_TURN / 2
           && most_trips (n, fastest->loop) > (ir_int)WARP * INTERLEAVED_WIDTH)
    {
      fastest->share.width = INTERLEAVED_WIDTH;
      fastest->share.layout = SHARE_INTERLEAVED;
    }
  if (body->results.count || holds_op (body, IR_ATOMIC))
    for (unsigned i = 0; i < it->count && !has_loops; i++)
      if (i == it->fastest || i + 2 >= it->count)
        it->dimensions[i].share.turns
            = it->count == 1 ? REDUCTION_TURNS : REDUCTION_TURNS / 2;
  if (body->results.count || !jit_enabled (n->job, "tile"))
    return;
  size *= fastest->share.width;
  for (unsigned i = it->count; i-- > 0;)
    if (i != it->fastest && reuses_loads (n, it->dimensions[i].loop, body))
      {
        unsigned rows = BLOCKED_ROWS;
        while (rows > 1 && rows * size > LARGEST_TURN)
          rows /= 2;
        it->dimensions[i].share.width = rows;
        return;
      }
}

/* Gives D as many of the threads LEFT as it can use, up to LIMIT.  */
static void
add_threads (nest *n, dimension *d, unsigned *left, unsigned limit)
{
  ir_int turns
      = (most_trips (n, d->loop) + d->share.width - 1) / d->share.width;
  d->share.threads = power_of_two_above (turns, limit < *left ? limit : *left);
  *left /= d->share.threads;
}

void
share_among (band *it, unsigned threads, bool vectors)
{
  nest *n = it->nest;
  dimension *fastest = &it->dimensions[it->fastest];
  choose_widths (it, vectors);
  bool is_known
      = poly_is_constant (trip_count (&n->algebra, fastest->loop), NULL);
  add_threads (n, fastest, &threads, is_known ? threads : WARP);
  for (unsigned i = it->count; i-- > 0;)
    if (i != it->fastest)
      add_threads (n, &it->dimensions[i], &threads, threads);
  fastest->share.threads *= threads;
}

void
widen_serial_loop (nest *n, ir_node *loop)
{
  ir_node *zero = ir_const (n->fn, IR_I64, 0);
  share alone = { 1, 1, 0, .thread = zero, .block = zero };
  if (loops_in (n->arena, ir_body (loop)).count)
    widen_serial_loops (n, ir_body (loop));
  else if (is_counted (loop) && !(loop->flags & IR_RARE)
           && most_trips (n, loop) >= WARP && !holds_op (loop, IR_LOCAL)
           && !has_bounds_from_memory (n, loop, n->stage))
    align_turns (n, loop, LARGEST_SERIAL_TURN, &alone);
  if (alone.width > 1)
    spread (n, loop, &alone);
}

void
widen_serial_loops (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    widen_serial_loop (n, *loop);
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
