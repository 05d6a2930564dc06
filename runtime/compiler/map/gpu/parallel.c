/* Marking the loops that a GPU may spread over its threads.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i: h[x[i]]++             for i: atomic add (h[x[i]], 1)  */

#include "map/gpu/parallel.h"

#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/recurrence.h"
#include "map/gpu/kernel.h"
#include "map/gpu/snapshot.h"

bool
is_parallel (nest *n, const ir_node *node)
{
  return is_counted (node) && node->flags & IR_PARALLEL_SAFE
         && most_trips (n, node) > 1 && !carried_obstacle (n, node).reason;
}

bool
holds_parallel_loop (nest *n, const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NESTED (inner, node->blocks[i])
      if (is_parallel (n, inner))
        return true;
  return false;
}

/* Marks.  */

static bool
is_made_atomic (const pending_rewrites *pending, const ir_node *loop,
                const histogram *copy)
{
  VEC_FOR_EACH (each, pending->histograms)
    if (each->base == copy->base && ir_is_inside (loop, each->loop))
      return true;
  return false;
}

/* Atomic float additions would come in a new order in each run.  Inside a
   parallel loop there is no need to pay for more.  */
static bool
can_make_atomic (const pending_rewrites *pending, const ir_node *loop,
                 const histogram_list *histograms, bool is_nested)
{
  VEC_FOR_EACH (copy, *histograms)
    if (is_nested ? !is_made_atomic (pending, loop, copy)
                  : ir_is_float (copy->sum) || copy->sum == IR_I128)
      return false;
  return true;
}

static void
mark_in (nest *n, const ir_block *block, bool is_nested,
         pending_rewrites *pending)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (each, loops)
    {
      ir_node *loop = *each;
      const carried_dependences *v = loop_dependences (n, loop);
      obstacle problem = thread_obstacle (n, loop);
      if (!problem.reason
          && !can_make_atomic (pending, loop, &v->histograms, is_nested))
        problem = (obstacle){ DAVIT_REASON_DEPENDENCE, loop->location };
      bool is_freed = problem.reason == DAVIT_REASON_DEPENDENCE
                      && !carried_obstacle (n, loop).reason
                      && most_trips (n, loop) > WARP
                      && is_freed_by_snapshot (n, loop, &pending->old_loads);
      if (is_freed)
        problem = (obstacle){ 0 };
      if (!n->gains.serial.reason)
        n->gains.serial = problem;
      if (!problem.reason)
        loop->flags |= IR_PARALLEL_SAFE;
      if (!is_nested && !is_freed && loop->flags & IR_PARALLEL_SAFE)
        VEC_FOR_EACH (copy, v->histograms)
          VEC_PUSH (n->arena, pending->histograms,
                    (pending_histogram){ loop, copy->base });
      mark_in (n, ir_body (loop), is_nested || loop->flags & IR_PARALLEL_SAFE,
               pending);
    }
}

pending_rewrites
mark_parallel_loops (nest *n)
{
  pending_rewrites pending = { 0 };
  mark_in (n, nest_body (n), false, &pending);
  return pending;
}

/* Pending rewrites.  */

static void
add_atomically (nest *n, ir_node *load, ir_node *store)
{
  let_wrap (n->fn, load);
  ir_replace (load, ir_const (n->fn, load->type, 0));
  ir_builder b = ir_before (n->fn, store);
  emit_atomic_add_like (&b, store, ir_operand (store, 0),
                        ir_operand (store, 1));
  if (store->flags & IR_UNALIGNED)
    nest_require (n, ir_bool (&b, false), DAVIT_REASON_GPU_MISALIGNED,
                  store->location);
  ir_remove (load);
  ir_remove (store);
}

void
finish_rewrites (const buffer_set *set, const pending_rewrites *pending)
{
  nest *n = set->nest;
  take_snapshots (set, &pending->old_loads);
  VEC_FOR_EACH (it, pending->histograms)
    {
      access_list accesses = accesses_in (n, it->loop, it->base);
      for (unsigned i = 0; i < accesses.count; i += 2)
        add_atomically (n, accesses.items[i]->node,
                        accesses.items[i + 1]->node);
    }
}
