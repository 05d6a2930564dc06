/* Sharing a loop out among threads.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = for i in [0, n) ...     parallel chunk in [0, chunks)
                                   partial[chunk] = for i in <its share> ...
                                 s = <the partials, combined in order>

   How many chunks there are is decided at run time, from the work.  Which
   worker takes which has no bearing on the result.  */

#include "map/cpu/threads.h"

#include "analysis/slice.h"

enum
{
  /* More chunks than threads let a fast thread help a slow one.  */
  CHUNKS_PER_THREAD = 4,
  UNEVEN_CHUNKS_PER_THREAD = 32,
  /* Partial results lie on the caller's stack.  */
  MAX_PARTIALS = 128
};

/* Sets the number of chunks and their length.  */
static void
emit_split (ir_builder *b, ir_node *trips, const thread_plan *plan,
            ir_node **chunks, ir_node **length)
{
  ir_node *threads = ir_emit (b, IR_THREADS, IR_I64, 0, NULL);
  ir_node *grain = ir_emit (b, IR_GRAIN, IR_I64, 0, NULL);
  ir_node *one = ir_i64 (b, 1);
  ir_node *pays
      = ir_binary (b, IR_AND, ir_binary (b, IR_ULE, grain, plan->work),
                   ir_binary (b, IR_SLT, one, threads));
  ir_node *if_pays = ir_if (
      b, ir_binary (b, IR_AND, pays, ir_binary (b, IR_SLT, one, trips)));

  ir_builder in = ir_at_end (b->fn, if_pays->blocks[0]);
  ir_node *half_grain = ir_binary_imm (
      &in, IR_SMAX, ir_binary_imm (&in, IR_LSHR, grain, 1), 1);
  ir_node *wanted
      = ir_binary (&in, IR_UMIN,
                   ir_binary_imm (&in, IR_MUL, threads,
                                  plan->uneven ? UNEVEN_CHUNKS_PER_THREAD
                                               : CHUNKS_PER_THREAD),
                   ir_binary (&in, IR_UDIV, plan->work, half_grain));
  /* An odd chunk out would leave the other threads waiting.  */
  wanted = ir_select (&in, ir_binary (&in, IR_SLT, threads, wanted),
                      ir_binary (&in, IR_SUB, wanted,
                                 ir_binary (&in, IR_UREM, wanted, threads)),
                      ir_binary_imm (&in, IR_SMAX, wanted, 2));
  if (plan->carried.count)
    wanted = ir_binary_imm (&in, IR_SMIN, wanted, MAX_PARTIALS);
  wanted = limit_chunks (&in, &plan->histograms, wanted, plan->work);

  ir_node *granule = ir_i64 (b, plan->granule);
  ir_node *granules
      = ceiling_quotient (&in, ceiling_quotient (&in, trips, granule), wanted);
  ir_node *each = ir_binary (&in, IR_MUL, granules, granule);
  *chunks
      = ir_merge (b->fn, if_pays, ceiling_quotient (&in, trips, each), one);
  *length = ir_merge (b->fn, if_pays, each, trips);
}

void
restrict_to_share (nest *n, ir_builder *b, ir_node *loop, ir_node *chunk,
                   ir_node *trips, ir_node *length)
{
  value_range from = range_of (n->algebra.ranges, ir_lower (loop));
  value_range to = range_of (n->algebra.ranges, ir_upper (loop));
  ir_int most = to.upper > from.upper ? to.upper : from.upper;

  ir_node *skipped = ir_binary (b, IR_MUL, chunk, length);
  ir_node *share
      = ir_binary (b, IR_SMIN, length, ir_binary (b, IR_SUB, trips, skipped));
  ir_node *lower = ir_binary (b, IR_ADD, ir_lower (loop), skipped);
  loop->operands.items[0] = known_within (b, lower, from.lower, most);
  loop->operands.items[1] = known_within (
      b, ir_binary (b, IR_ADD, lower, share), from.lower, most);
}

/* Memory holds no bools.  */
static ir_type
stored_type (ir_type type)
{
  return type == IR_BOOL ? IR_I8 : type;
}

/* Makes LOOP leave its results in memory, and everything after PARALLEL use
   them combined.  */
static void
pass_on_results (nest *n, ir_node *parallel, ir_node *loop,
                 const carry_list *carried)
{
  ir_function *fn = n->fn;
  ir_builder before = ir_before (fn, parallel),
             after = ir_after (fn, parallel);
  ir_node *fold
      = ir_for (&after, ir_i64 (&after, 0), ir_operand (parallel, 0), 1);
  ir_builder in_chunk = ir_at_end (fn, ir_body (parallel));
  ir_builder in_fold = ir_at_end (fn, ir_body (fold));
  ir_node **total = ARENA_ARRAY (n->arena, ir_node *, carried->count);
  ir_node **more = ARENA_ARRAY (n->arena, ir_node *, carried->count);

  for (unsigned i = 0; i < carried->count; i++)
    {
      ir_node *result = loop->results.items[i],
              *initial = *ir_initial (loop, i);
      ir_add_carried (fn, fold, initial);
      ir_replace_in (parallel->block, result, fold->results.items[i]);
      *ir_initial (loop, i) = partial_start (fn, &carried->items[i], initial);

      ir_type type = stored_type (result->type);
      ir_node *partials = IR_EMIT (
          &before, IR_LOCAL, IR_PTR,
          ir_i64 (&before, (int64_t)MAX_PARTIALS * ir_bytes (type)));
      ir_node *chunk = ir_body (parallel)->args.items[0];
      ir_node *stored = ir_resize (&in_chunk, IR_ZEXT, type, result);
      ir_store (&in_chunk,
                ir_index (&in_chunk, partials, chunk, ir_bytes (type)),
                stored);
      total[i] = ir_carried (fold, i);
      more[i] = ir_load (
          &in_fold, type,
          ir_index (&in_fold, partials, ir_counter (fold), ir_bytes (type)));
      if (type != result->type)
        more[i] = ir_binary_imm (&in_fold, IR_NE, more[i], 0);
    }
  combine_partials (&in_fold, carried, total, more);
  for (unsigned i = 0; i < carried->count; i++)
    *ir_next (fold, i) = total[i];
}

void
run_on_threads (nest *n, ir_node *loop, const thread_plan *plan)
{
  ir_function *fn = n->fn;
  ir_builder b = ir_before (fn, loop);
  ir_node *trips = emit_trip_count (&b, loop);
  ir_node *chunks, *length;
  emit_split (&b, trips, plan, &chunks, &length);

  ir_node *parallel = IR_EMIT (&b, IR_PARALLEL, IR_VOID, chunks);
  ir_node *chunk = ir_add_arg (fn, ir_body (parallel), IR_I64);
  ir_add_arg (fn, ir_body (parallel), IR_I64);
  b = ir_at_end (fn, ir_body (parallel));
  ir_move_before (loop, ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL));

  b = ir_before (fn, loop);
  restrict_to_share (n, &b, loop, chunk, trips, length);
  use_copies (n, &plan->histograms, parallel, loop);
  if (plan->carried.count)
    pass_on_results (n, parallel, loop, &plan->carried);
}
