/* Joining loops that go over the same memory one after the other.
   SPDX-License-Identifier: GPL-3.0-or-later

       for i: t[i] = a[i] + b[i]          for i
       for i: u[i] = t[i] * t[i]            t[i] = a[i] + b[i]
                                            u[i] = t[i] * t[i]

   Memory is then crossed, and the threads meet, once.  Only loops that stream
   are joined, and only if the whole is as parallel as the parts were.  No
   iteration then meets another, so their order does not matter.  A loop that
   uses the result of the one before it, such as a maximum, stays apart.  */

#include "loop/transform/fuse.h"

#include "analysis/alias.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/transform.h"

enum
{
  /* More would not fit the registers, or the prefetcher's streams.  */
  MAX_NODES = 160,
  MAX_LOOPS = 8
};

/* Which loops to try.  */

/* Whether LOOP does a little to each element of rows or of a vector.  */
static bool
is_light (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_CALL || node->op == IR_LOCAL
        || (ir_is_loop (node)
            && (ir_parent (node) != loop || !is_counted (node)
                || node->results.count)))
      return false;
  return is_counted (loop);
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
   values go, and runs over the same counters.  */
static bool
can_line_up (const ir_node *first, const ir_node *second)
{
  if (first->block != second->block || !is_light (first) || !is_light (second))
    return false;
  for (const ir_node *node = first->next; node != second; node = node->next)
    if (!ir_can_speculate (node) || uses_result_of (node, first))
      return false;
  return ir_lower (first) == ir_lower (second)
         && ir_upper (first) == ir_upper (second)
         && !uses_result_of (second, first);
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
count_fusible (ir_node *const *loops, unsigned count)
{
  unsigned taken = 1, size = node_count (loops[0]);
  for (; taken < count && taken < MAX_LOOPS; taken++)
    {
      bool shares = false;
      size += node_count (loops[taken]);
      if (size > MAX_NODES || !can_line_up (loops[taken - 1], loops[taken]))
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

/* Adds to FUSED what LOOP does.  */
static void
append_body (ir_function *fn, ir_node *fused, const ir_node *loop)
{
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

static bool
fuse (nest *n, ir_node *first, ir_node *second)
{
  if (node_count (first) + node_count (second) > MAX_NODES
      || !can_line_up (first, second) || !share_an_array (first, second)
      || !streams_in_parallel (n, first) || !streams_in_parallel (n, second))
    return false;
  move_up_to (first, second);
  ir_builder b = ir_before (n->fn, first);
  ir_node *fused = ir_for (&b, ir_lower (first), ir_upper (first), 1);
  append_body (n->fn, fused, first);
  append_body (n->fn, fused, second);
  nest_refresh (n);
  if (!is_independent (loop_dependences (n, fused)))
    {
      ir_remove (fused);
      nest_refresh (n);
      return false;
    }
  ir_node **result = fused->results.items, *parts[] = { first, second };
  for (unsigned i = 0; i < 2; i++)
    {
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
