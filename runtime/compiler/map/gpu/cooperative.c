/* Running a block of code on all the threads of a GPU's block together.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k: top = max (top, x[k])     for this thread's k: top = max (...)
     out[row] = top                   top = <that of all threads>
     for k: x[k] -= top               if (thread == 0) out[row] = top
                                      barrier
                                      for this thread's k: x[k] -= top

   Parallel loops are shared out.  What only computes or loads is done by each
   thread, so that all take the same branches.  What writes is left to the
   first.  A barrier stands between any two parts that conflict.  */

#include "map/gpu/cooperative.h"

#include "analysis/edit.h"
#include "loop/analysis/estimate.h"
#include "loop/transform/transform.h"
#include "map/gpu/access.h"
#include "map/gpu/reduce.h"
#include "map/gpu/shares.h"
#include "map/gpu/traffic.h"

enum
{
  SMALL_BLOCK = 64,
  LARGEST_BLOCK = 256,
  /* Iterations for each thread of a loop whose length is known.  */
  TURN_ITERATIONS = 4,
  /* The most that a small block takes of one whose length is not.  */
  SHORT_LOOP = 1024
};

bool
has_cooperative_work (nest *n, const ir_block *block)
{
  IR_FOR_EACH_NESTED (node, block)
    if (is_shared_in_block (n, node) && !(node->flags & IR_RARE))
      return true;
  return false;
}

/* The most iterations that a band from some loop in BLOCK has.  */
static ir_int
longest_band (nest *n, const ir_block *block, bool *is_known)
{
  ir_int longest = 1;
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      ir_int trips = longest_band (n, ir_body (*loop), is_known);
      if ((*loop)->flags & IR_PARALLEL_SAFE && !((*loop)->flags & IR_RARE))
        {
          ir_int most = most_trips (n, *loop);
          *is_known &= most < INT16_MAX;
          trips *= most < INT16_MAX ? most : 1;
        }
      longest = trips > longest ? trips : longest;
    }
  return longest < INT16_MAX ? longest : INT16_MAX;
}

unsigned
cooperative_threads (nest *n, const ir_block *block, bool is_short)
{
  double repeated, cost = cooperative_traffic (n, block, &repeated);
  if (repeated > cost / 2)
    return WARP;
  bool is_known = true;
  ir_int longest = longest_band (n, block, &is_known);
  unsigned threads = is_known ? WARP : is_short ? SMALL_BLOCK : LARGEST_BLOCK;
  while (threads < LARGEST_BLOCK
         && (ir_int)threads * TURN_ITERATIONS < longest)
    threads *= 2;
  return threads;
}

/* As longest_band, but at run time.  */
static ir_node *
emit_longest_band (bounder *bd, nest *n, const ir_block *block)
{
  ir_node *longest = ir_i64 (&bd->b, 1);
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      ir_node *trips = emit_longest_band (bd, n, ir_body (*loop));
      if (is_shared_in_block (n, *loop) && !((*loop)->flags & IR_RARE))
        trips = ir_binary (&bd->b, IR_MUL, trips, emit_trips (bd, *loop));
      longest = ir_binary (&bd->b, IR_UMAX, longest, trips);
    }
  return longest;
}

ir_node *
has_short_loops (const band *it)
{
  nest *n = it->nest;
  const ir_block *body = ir_body (innermost (it));
  if (cooperative_threads (n, body, true)
      == cooperative_threads (n, body, false))
    return NULL;
  bounder bd = bounder_for (&n->algebra, it->dimensions[0].loop);
  ir_node *longest = emit_longest_band (&bd, n, body);
  return ir_binary_imm (&bd.b, IR_ULE, longest, SHORT_LOOP);
}

static void
share_out (kernel *k, ir_node *loop, bool vectors)
{
  nest *n = k->nest;
  ir_node *resume = loop->next;
  band it = find_band (n, loop);
  share_among (&it, k->threads, vectors);
  widen_serial_loops (n, ir_body (innermost (&it)),
                      (widening){ vectors, .depth = false });
  ir_builder b = ir_before (n->fn, loop);
  take_positions (&it, k, &b);

  reduction r = start_reduction (n, loop);
  ir_nodes own = spread_band (&it, it.count);
  for (unsigned i = 0; i < own.count; i++)
    r.values.items[i] = own.items[i];
  b = ir_before (n->fn, resume);
  reduce_in_block (k, &b, &r);
  finish_reduction (&b, &r);
  replace_uses_from (n, resume, &own, r.values.items);
}

static void
leave_to_first_thread (kernel *k, ir_node *node)
{
  nest *n = k->nest;
  ir_nodes values = node->results;
  if (node->type != IR_VOID)
    VEC_PUSH (n->arena, values, node);
  ir_builder b = ir_before (n->fn, node);
  /* An earlier turn may still be reading its results.  */
  if (values.count)
    emit_barrier (&b);
  ir_node *alone = if_first_thread (k, &b), *resume = node->next;
  ir_move_before (node, alone->blocks[0]->last);
  if (!values.count)
    return;

  ir_node *records = share_memory (k, values.count * RECORD_BYTES);
  ir_node **loaded = ARENA_ARRAY (n->arena, ir_node *, values.count);
  ir_builder in = ir_at_end (n->fn, alone->blocks[0]);
  b = ir_before (n->fn, resume);
  emit_barrier (&b);
  for (unsigned i = 0; i < values.count; i++)
    {
      store_record (&in, records, i, values.items[i]);
      loaded[i] = load_record (&b, records, i, values.items[i]->type);
    }
  replace_uses_from (n, resume, &values, loaded);
}

static bool
has_effect (const ir_node *node)
{
  if (ir_traits (node) & IR_WRITES || node->flags & IR_MESSAGE)
    return true;
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (has_effect (inner))
        return true;
  return false;
}

static bool
holds_shared_loop (nest *n, const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NESTED (inner, node->blocks[i])
      if (is_shared_in_block (n, inner))
        return true;
  return false;
}

static mod_ref run_block (kernel *, const ir_block *, mod_ref, bool vectors);

/* PENDING is what has been touched since the last barrier, before and
   after.  */
static mod_ref
run_control (kernel *k, ir_node *control, mod_ref pending, bool vectors)
{
  mod_ref whole = mod_ref_of (control);
  mod_ref after = run_block (k, control->blocks[0], pending, vectors);
  if (control->op == IR_IF)
    return mod_ref_union (after,
                          run_block (k, control->blocks[1], pending, vectors));
  if (!mod_refs_conflict (after, whole))
    return mod_ref_union (pending, after);
  ir_builder b = ir_at_end (k->nest->fn, ir_body (control));
  emit_barrier (&b);
  return pending;
}

static mod_ref
run_block (kernel *k, const ir_block *block, mod_ref pending, bool vectors)
{
  nest *n = k->nest;
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      bool is_shared = is_shared_in_block (n, node);
      if (!is_shared && holds_shared_loop (n, node))
        {
          pending = run_control (k, node, pending, vectors);
          continue;
        }
      mod_ref here = mod_ref_of (node);
      ir_builder b = ir_before (n->fn, node);
      if (mod_refs_conflict (pending, here))
        {
          emit_barrier (&b);
          pending = (mod_ref){ 0 };
        }
      pending = mod_ref_union (pending, here);
      if (is_shared)
        share_out (k, node, vectors);
      else if (node->op == IR_LOCAL)
        share_local (k, node);
      else if (has_effect (node))
        leave_to_first_thread (k, node);
      else if (ir_is_loop (node))
        widen_serial_loop (n, node, (widening){ vectors, .depth = true });
    }
  return pending;
}

void
run_cooperatively (kernel *k, const ir_block *block, bool vectors)
{
  run_block (k, block, (mod_ref){ 0 }, vectors);
}
