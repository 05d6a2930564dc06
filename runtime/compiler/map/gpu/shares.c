/* Choosing how many iterations a thread takes at once, and how a block's
   threads are laid over a band.
   SPDX-License-Identifier: GPL-3.0-or-later

   A thread takes several neighbours so that their accesses can be merged, so
   that they share what they load, or so that many loads are on their way at
   once.  */

#include "map/gpu/shares.h"

#include "analysis/slice.h"
#include "loop/analysis/stride.h"
#include "map/gpu/access.h"

enum
{
  /* Bounds the nodes of one turn.  */
  LARGEST_TURN = 640,
  LARGEST_SERIAL_TURN = 256,
  LONGEST_STEP = 64,
  INTERLEAVED_WIDTH = 4,
  BLOCKED_ROWS = 4,
  /* Spread the cost of combining over several turns.  */
  REDUCTION_TURNS = 8,
  /* Across a warp, where it has to cover whole sectors in two directions.  */
  TRANSPOSING_THREADS = 16,
  /* What a thread with few beside it loads at once.  */
  BYTES_IN_FLIGHT = 512,
  DEEPEST_TURN = 64,
  LARGEST_DEEP_TURN = 1280
};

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
      if (!ir_is_load_or_store (node))
        continue;
      memory_access a = describe_access (&n->algebra, node);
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
  how->multiple = how->width;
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
      memory_access a = describe_access (&n->algebra, node);
      const poly *step = stride_in (n, &a, loop);
      if (step && !step->count && ir_parent (node) != body)
        return true;
      for (ir_node *other = node->next; step && step->count && other;
           other = other->next)
        {
          if (other->op != IR_LOAD || other->alias_scope != node->alias_scope)
            continue;
          const poly *gap = poly_subtract (
              al, describe_access (&n->algebra, other).offset, a.offset);
          if (poly_equal (gap, step)
              || poly_equal (gap, poly_scale (al, step, -1)))
            return true;
        }
    }
  return false;
}

/* Another dimension, along which an access walks that the fastest scatters; or
   null.  */
static dimension *
find_transposition (band *it)
{
  nest *n = it->nest;
  IR_FOR_EACH_NESTED (node, ir_body (innermost (it)))
    {
      if (!ir_is_load_or_store (node))
        continue;
      memory_access a = describe_access (&n->algebra, node);
      const poly *across = stride_in (n, &a, it->dimensions[it->fastest].loop);
      int64_t step;
      if (!across
          || (poly_is_constant (across, &step) && step <= LONGEST_STEP))
        continue;
      for (dimension *d = it->dimensions; d < it->dimensions + it->count; d++)
        if (has_step (n, &a, d->loop, &step) && step == a.bytes)
          return d;
    }
  return NULL;
}

static void
widen_fastest (band *it, bool vectors, unsigned most_nodes)
{
  dimension *d = &it->dimensions[it->fastest];
  if (vectors)
    align_turns (it->nest, d->loop, most_nodes, &d->share);
  else if (node_count (d->loop) * INTERLEAVED_WIDTH <= most_nodes / 2
           && most_trips (it->nest, d->loop)
                  > (ir_int)WARP * INTERLEAVED_WIDTH)
    {
      d->share.width = INTERLEAVED_WIDTH;
      d->share.layout = SHARE_INTERLEAVED;
    }
}

/* Whether the loops in BODY have the same bounds in each iteration of LOOP. */
static bool
keeps_step (nest *n, const ir_node *loop, const ir_node *body)
{
  node_set varying = varying_in (n->arena, loop);
  IR_FOR_EACH_NESTED (node, ir_body (body))
    if (node->op == IR_FOR
        && (set_has (&varying, ir_lower (node))
            || set_has (&varying, ir_upper (node))))
      return false;
  return true;
}

static void
block_rows (band *it)
{
  const ir_node *body = innermost (it);
  unsigned size = node_count (body) * it->dimensions[it->fastest].share.width;
  for (unsigned i = it->count; i-- > 0;)
    if (i != it->fastest
        && reuses_loads (it->nest, it->dimensions[i].loop, body)
        && keeps_step (it->nest, it->dimensions[i].loop, body))
      {
        unsigned rows = BLOCKED_ROWS;
        while (rows > 1 && rows * size > LARGEST_TURN)
          rows /= 2;
        it->dimensions[i].share.width = rows;
        return;
      }
}

/* Returns the dimension that is transposed, if any.  */
static dimension *
choose_widths (band *it, bool vectors)
{
  const ir_node *body = innermost (it);
  bool is_flat = !ir_holds_op (body, IR_FOR) && !ir_holds_op (body, IR_WHILE),
       combines = body->results.count || ir_holds_op (body, IR_ATOMIC),
       may_block
       = !combines && jit_enabled (it->nest->job, DAVIT_STEP_COARSEN);
  if (ir_holds_op (body, IR_LOCAL))
    return NULL;
  dimension *transposed
      = is_flat && may_block ? find_transposition (it) : NULL;
  if (is_flat)
    widen_fastest (it, vectors,
                   LARGEST_TURN / (transposed ? BLOCKED_ROWS : 1));
  for (unsigned i = 0; is_flat && combines && i < it->count; i++)
    if (i == it->fastest || i + 2 >= it->count)
      it->dimensions[i].share.turns
          = it->count == 1 ? REDUCTION_TURNS : REDUCTION_TURNS / 2;
  if (transposed && vectors)
    align_turns (it->nest, transposed->loop,
                 LARGEST_TURN / it->dimensions[it->fastest].share.width,
                 &transposed->share);
  else if (may_block)
    block_rows (it);
  return transposed;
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
  dimension *transposed = choose_widths (it, vectors);
  bool is_known
      = poly_is_constant (trip_count (&n->algebra, fastest->loop), NULL);
  add_threads (n, fastest, &threads,
               transposed ? TRANSPOSING_THREADS
               : is_known ? threads
                          : WARP);
  if (transposed)
    add_threads (n, transposed, &threads, threads);
  for (unsigned i = it->count; i-- > 0;)
    if (i != it->fastest && &it->dimensions[i] != transposed)
      add_threads (n, &it->dimensions[i], &threads, threads);
  fastest->share.threads *= threads;
}

/* Serial loops.  */

/* Makes HOW wide enough to hide the time that LOOP's loads take.  */
static void
deepen_turns (nest *n, const ir_node *loop, share *how)
{
  unsigned bytes = 0;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op == IR_LOAD
        && describe_access (&n->algebra, node).base->op != IR_LOCAL
        && describe_access (&n->algebra, node).base->op != IR_SHARED)
      bytes += ir_bytes (node->type) < 4 ? 4 : ir_bytes (node->type);
  while (bytes && 2 * how->width * bytes <= BYTES_IN_FLIGHT
         && 2 * how->width <= DEEPEST_TURN
         && 2 * how->width * node_count (loop) <= LARGEST_DEEP_TURN)
    how->width *= 2;
}

void
widen_serial_loop (nest *n, ir_node *loop, widening aims)
{
  ir_node *zero = ir_const (n->fn, IR_I64, 0);
  share alone = { 1, 1, 0, .thread = zero, .block = zero };
  if (loops_in (n->arena, ir_body (loop)).count)
    widen_serial_loops (n, ir_body (loop), aims);
  else if (is_counted (loop) && !(loop->flags & IR_RARE)
           && most_trips (n, loop) >= WARP / 2 && !ir_holds_op (loop, IR_LOCAL)
           && !has_bounds_from_memory (n, loop, n->version))
    {
      if (aims.vectors)
        align_turns (n, loop, LARGEST_SERIAL_TURN, &alone);
      if (aims.depth && most_trips (n, loop) > WARP)
        deepen_turns (n, loop, &alone);
    }
  if (alone.width > 1)
    spread (n, loop, &alone);
}

void
widen_serial_loops (nest *n, const ir_block *block, widening aims)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    widen_serial_loop (n, *loop, aims);
}
