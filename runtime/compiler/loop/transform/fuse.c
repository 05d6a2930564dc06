/* Joining loops that go over the same memory one after the other.
   SPDX-License-Identifier: GPL-3.0-or-later

       for i: t[i] = a[i] + b[i]          for i
       for i: u[i] = t[i] * t[i]            t[i] = a[i] + b[i]
                                            u[i] = t[i] * t[i]

   Memory is then crossed, and the threads meet, once.  Only loops that stream
   are joined, and only if the whole is as parallel as the parts were.  No
   iteration then meets another, so their order does not matter.  A loop that
   uses the result of the one before it, such as a maximum, stays apart.

   Loops over rows are joined a row at a time, whatever they sum along it, and
   a flat loop over the same elements is given those rows.  Where the bounds
   of two sweeps differ by constants, the odd iterations of the first go ahead,
   and those of the second behind.  */

#include "loop/transform/fuse.h"

#include "analysis/alias.h"
#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/transform.h"

enum
{
  /* More would not fit the registers, or the prefetcher's streams.  */
  MAX_NODES = 160,
  MAX_LOOPS = 8,
  MAX_SHIFT = 16
};

/* Which loops to try.  */

static bool
has_rows (const ir_node *loop)
{
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (ir_is_loop (node))
      return true;
  return false;
}

/* Whether LOOP does a little to each element of rows or of a vector.  */
static bool
is_light (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if ((node->op == IR_CALL
         && (ir_traits (node) & IR_WRITES || !has_rows (loop)))
        || node->op == IR_LOCAL
        || (ir_is_loop (node)
            && (ir_parent (node) != loop || !is_counted (node))))
      return false;
  return is_counted (loop);
}

/* Such a loop takes several rows in step, which it cannot after a store.  */
static bool
has_ordered_rows (const ir_node *loop)
{
  IR_FOR_EACH_NODE (node, ir_body (loop))
    for (unsigned i = 0; ir_is_loop (node) && i < node->results.count; i++)
      if ((*ir_next (node, i))->op == IR_FADD
          && !((*ir_next (node, i))->flags & IR_RELAXED))
        return true;
  return false;
}

/* What LOOP adds to the largest loop body.  */
static unsigned
bulk_of (const ir_node *loop)
{
  return node_count (loop) / (has_rows (loop) ? 2 : 1);
}

/* How many iterations of FLAT go to each of ROWS, or null.  */
static const poly *
row_length (algebra *al, const ir_node *flat, const ir_node *rows)
{
  const poly *all = trip_count (al, flat), *count = trip_count (al, rows);
  poly_term length;
  if (has_rows (flat) || !has_rows (rows) || flat->results.count || !all
      || !count || all->count != 1 || count->count != 1
      || poly_range (al, count).lower < 0 || count->terms->coefficient <= 0
      || !poly_term_divide (all->terms, count->terms, &length)
      || length.coefficient % count->terms->coefficient)
    return NULL;
  length.coefficient /= count->terms->coefficient;
  return length.degree || length.coefficient > MAX_SHIFT
             ? poly_from_term (al, &length)
             : NULL;
}

static bool
is_plain_sweep (const ir_node *loop)
{
  return !loop->results.count && !has_rows (loop) && !(loop->flags & IR_RARE);
}

/* Whether the bounds of SECOND lie a few iterations, *SHIFTS, past FIRST's. */
static bool
find_shifts (algebra *al, const ir_node *first, const ir_node *second,
             int64_t shifts[2])
{
  for (unsigned i = 0; i < 2; i++)
    if (!poly_is_constant (poly_subtract (al,
                                          poly_of (al, ir_operand (second, i)),
                                          poly_of (al, ir_operand (first, i))),
                           &shifts[i])
        || shifts[i] < -MAX_SHIFT || shifts[i] > MAX_SHIFT
        || (shifts[i] && !(is_plain_sweep (first) && is_plain_sweep (second))))
      return false;
  return true;
}

static bool
share_an_array (const ir_node *first, const ir_node *second)
{
  IR_FOR_EACH_NESTED (a, ir_body (first))
    if (ir_is_load_or_store (a))
      IR_FOR_EACH_NESTED (b, ir_body (second))
        if (ir_is_load_or_store (b)
            && pointer_base (ir_operand (a, 0))
                   == pointer_base (ir_operand (b, 0)))
          return true;
  return false;
}

static bool
uses_result_of (const ir_node *node, const ir_node *loop)
{
  VEC_FOR_EACH (operand, node->operands)
    if ((*operand)->op == IR_RESULT && (*operand)->owner == loop)
      return true;
  if (node->blocks[0])
    IR_FOR_EACH_NESTED (inner, ir_body (node))
      VEC_FOR_EACH (operand, inner->operands)
        if ((*operand)->op == IR_RESULT && (*operand)->owner == loop)
          return true;
  return false;
}

/* Whether SECOND, and all between the two, could come before FIRST as far as
   values go, and has bounds to match.  */
static bool
can_line_up (algebra *al, const ir_node *first, const ir_node *second)
{
  if (first->block != second->block || !is_light (first) || !is_light (second)
      || has_ordered_rows (second))
    return false;
  for (const ir_node *node = first->next; node != second; node = node->next)
    if (!ir_can_speculate (node) || uses_result_of (node, first))
      return false;
  return !uses_result_of (second, first)
         && (find_shifts (al, first, second, (int64_t[2]){ 0 })
             || row_length (al, first, second)
             || row_length (al, second, first));
}

static void
move_up_to (ir_node *first, const ir_node *last)
{
  for (ir_node *node = first->next, *next; node != last; node = next)
    {
      next = node->next;
      if (!ir_is_loop (node))
        ir_move_before (node, first);
    }
}

unsigned
count_fusible (ir_function *fn, ir_node *const *loops, unsigned count)
{
  algebra al = { 0 };
  algebra_reset (&al, fn);
  unsigned taken = 1, size = bulk_of (loops[0]);
  for (; taken < count && taken < MAX_LOOPS; taken++)
    {
      bool shares = false;
      size += bulk_of (loops[taken]);
      if (size > MAX_NODES
          || !can_line_up (&al, loops[taken - 1], loops[taken]))
        break;
      for (unsigned i = 0; i < taken; i++)
        shares |= share_an_array (loops[i], loops[taken]);
      /* Only the last may have results, so that no later one can use them.  */
      if (!shares || loops[taken - 1]->results.count)
        break;
    }
  return taken;
}

ir_node *
bundle_loops (ir_function *fn, ir_node *const *loops, unsigned count)
{
  const ir_node *last = loops[count - 1];
  move_up_to (loops[0], last);
  ir_builder b = ir_before (fn, loops[0]);
  ir_node *bundle = ir_for (&b, ir_i64 (&b, 0), ir_i64 (&b, 1), 1);
  b = ir_at_end (fn, ir_body (bundle));
  ir_map map = { .arena = fn->arena };
  for (unsigned i = 0; i < count; i++)
    ir_clone (&b, loops[i], &map);
  VEC_FOR_EACH (result, last->results)
    {
      unsigned index
          = ir_add_carried (fn, bundle, ir_undef (fn, (*result)->type));
      *ir_next (bundle, index) = ir_mapped (&map, *result);
      ir_replace (*result, bundle->results.items[index]);
    }
  return bundle;
}

void
drop_bundle (ir_node *bundle, ir_node *const *loops, unsigned count)
{
  for (unsigned i = 0; i < bundle->results.count; i++)
    ir_replace (bundle->results.items[i], loops[count - 1]->results.items[i]);
  ir_remove (bundle);
}

/* Fusing.  */

static bool
streams_in_parallel (nest *n, const ir_node *loop)
{
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, loop) && !stride_in (n, *a, loop))
      return false;
  return is_independent (loop_dependences (n, loop))
         && !carried_obstacle (n, loop).reason;
}

/* Adds to FUSED a row of LENGTH iterations of FLAT.  */
static void
append_row (ir_function *fn, ir_node *fused, const ir_node *flat,
            const poly *length)
{
  ir_builder b = ir_before (fn, fused);
  ir_node *count = poly_emit (&b, length, NULL);
  b = ir_at_end (fn, ir_body (fused));
  ir_node *row = edit_exact (&b, IR_SUB, ir_counter (fused), ir_lower (fused)),
          *start = edit_exact (&b, IR_ADD, ir_lower (flat),
                               edit_exact (&b, IR_MUL, row, count));
  b.location = flat->location;
  ir_node *along = ir_for (&b, ir_i64 (&b, 0), count, 1);
  b = ir_at_end (fn, ir_body (along));
  ir_map map = { .arena = fn->arena };
  ir_map_put (&map, ir_counter (flat),
              edit_exact (&b, IR_ADD, start, ir_counter (along)));
  ir_clone_contents (&b, ir_body (flat), &map);
}

/* Adds to FUSED what LOOP does, in rows of LENGTH unless that is null.  */
static void
append_body (ir_function *fn, ir_node *fused, const ir_node *loop,
             const poly *length)
{
  if (length)
    {
      append_row (fn, fused, loop, length);
      return;
    }
  ir_map map = { .arena = fn->arena };
  ir_map_put (&map, ir_counter (loop), ir_counter (fused));
  unsigned first = fused->results.count;
  for (unsigned i = 0; i < loop->results.count; i++)
    ir_map_put (
        &map, ir_carried (loop, i),
        ir_carried (fused, ir_add_carried (fn, fused, *ir_initial (loop, i))));
  ir_builder b = ir_at_end (fn, ir_body (fused));
  ir_clone_contents (&b, ir_body (loop), &map);
  for (unsigned i = 0; i < loop->results.count; i++)
    *ir_next (fused, first + i) = ir_mapped (&map, *ir_next (loop, i));
}

/* Adds at B the iterations of LOOP that FUSED lacks.  */
static void
emit_odd_iterations (ir_builder b, const ir_node *loop, const ir_node *fused)
{
  ir_node *lower = ir_lower (fused), *upper = ir_upper (fused);
  if (!is_plain_sweep (loop))
    return;
  if (ir_lower (loop) != lower)
    clone_between (&b, loop, ir_lower (loop),
                   ir_binary (&b, IR_SMIN, lower, ir_upper (loop)))
        ->flags
        |= IR_RARE;
  if (ir_upper (loop) != upper)
    clone_between (&b, loop, ir_binary (&b, IR_SMAX, lower, upper),
                   ir_upper (loop))
        ->flags
        |= IR_RARE;
}

static bool
fuse (nest *n, ir_node *first, ir_node *second)
{
  algebra *al = &n->algebra;
  if (bulk_of (first) + bulk_of (second) > MAX_NODES
      || !can_line_up (al, first, second) || !share_an_array (first, second)
      || !streams_in_parallel (n, first) || !streams_in_parallel (n, second))
    return false;
  move_up_to (first, second);
  ir_builder b = ir_before (n->fn, first);
  int64_t shifts[2];
  ir_node *parts[] = { first, second }, *fused;
  const poly *lengths[2] = { NULL, NULL };
  if (find_shifts (al, first, second, shifts))
    fused = ir_for (&b, ir_lower (parts[shifts[0] > 0]),
                    ir_upper (parts[shifts[1] < 0]), 1);
  else
    {
      bool flat = has_rows (first);
      lengths[flat] = row_length (al, parts[flat], parts[!flat]);
      fused = ir_for (&b, ir_lower (parts[!flat]), ir_upper (parts[!flat]), 1);
    }
  for (unsigned i = 0; i < 2; i++)
    append_body (n->fn, fused, parts[i], lengths[i]);
  nest_refresh (n);
  if (!is_independent (loop_dependences (n, fused)))
    {
      ir_remove (fused);
      nest_refresh (n);
      return false;
    }
  ir_node **result = fused->results.items;
  for (unsigned i = 0; i < 2; i++)
    {
      if (!lengths[i])
        emit_odd_iterations (i ? ir_after (n->fn, fused)
                               : ir_before (n->fn, fused),
                             parts[i], fused);
      VEC_FOR_EACH (old, parts[i]->results)
        ir_replace (*old, *result++);
      ir_remove (parts[i]);
    }
  nest_record_gain (n, DAVIT_STEP_FUSE, second, "fused");
  return true;
}

/* The loops inside a parallel one find their rows in the cache
   anyway.  */
static bool
fuse_once (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  for (unsigned i = 1; i < loops.count; i++)
    if (fuse (n, loops.items[i - 1], loops.items[i]))
      return true;
  VEC_FOR_EACH (loop, loops)
    if (thread_obstacle (n, *loop).reason && fuse_once (n, ir_body (*loop)))
      return true;
  return false;
}

void
fuse_loops (nest *n)
{
  while (fuse_once (n, nest_body (n)))
    {
      nest_tidy (n);
      if (forget_redundant_accesses (n))
        nest_tidy (n);
    }
}
