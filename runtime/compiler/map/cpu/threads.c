/* Sharing a loop out among threads.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = for i in [0, n) ...     parallel chunk in [0, chunks)
                                   partial[chunk] = for i in <its share> ...
                                 s = <the partials, combined in order>

   How many chunks there are is decided at run time, from the work.  Which
   worker takes which has no bearing on the result.  */

#include "map/cpu/threads.h"

#include "abi/variant.h"
#include "analysis/slice.h"

enum
{
  /* More chunks than threads let a fast thread help a slow one.  */
  CHUNKS_PER_THREAD = 4,
  UNEVEN_CHUNKS_PER_THREAD = 32,
  /* The results of so many chunks fit on the caller's stack.  */
  STACKED_PARTIALS = 128
};

typedef struct split
{
  ir_node *chunks, *length;
  /* A record for each chunk, with a field for each carried value.  */
  ir_node *partials;
  int64_t field_bytes, record_bytes;
} split;

/* Memory holds no bools.  */
static ir_type
stored_type (ir_type type)
{
  return type == IR_BOOL ? IR_I8 : type;
}

static split
lay_out_partials (const ir_node *loop, const carry_list *carried)
{
  split it = { 0 };
  for (unsigned i = 0; i < carried->count; i++)
    {
      int64_t bytes = ir_bytes (stored_type (loop->results.items[i]->type));
      it.field_bytes = bytes > it.field_bytes ? bytes : it.field_bytes;
    }
  it.record_bytes = it.field_bytes * carried->count;
  return it;
}

/* Returns a buffer for the records of *WANTED chunks.  If that is null the
   stack is to hold them, and *WANTED is cut to fit.  */
static ir_node *
emit_partials_buffer (ir_builder *b, const split *it, ir_node **wanted)
{
  ir_node *if_many
      = ir_if (b, ir_binary_imm (b, IR_SLE, *wanted, STACKED_PARTIALS));
  ir_builder many = ir_at_end (b->fn, if_many->blocks[1]);
  ir_node *buffer
      = IR_EMIT (&many, IR_SCRATCH, IR_PTR,
                 ir_binary_imm (&many, IR_MUL, *wanted, it->record_bytes));
  buffer->imm = DAVIT_PARTIALS_BUFFER;
  *wanted
      = ir_merge (b->fn, if_many, *wanted,
                  ir_select (&many, ir_binary_imm (&many, IR_NE, buffer, 0),
                             *wanted, ir_i64 (b, STACKED_PARTIALS)));
  return ir_merge (b->fn, if_many, ir_const (b->fn, IR_PTR, 0), buffer);
}

static ir_node *
emit_wanted_chunks (ir_builder *b, const thread_plan *plan, ir_node *threads,
                    ir_node *grain)
{
  ir_node *half_grain
      = ir_binary_imm (b, IR_SMAX, ir_binary_imm (b, IR_LSHR, grain, 1), 1);
  ir_node *wanted
      = ir_binary (b, IR_UMIN,
                   ir_binary_imm (b, IR_MUL, threads,
                                  plan->uneven ? UNEVEN_CHUNKS_PER_THREAD
                                               : CHUNKS_PER_THREAD),
                   ir_binary (b, IR_UDIV, plan->work, half_grain));
  /* An odd chunk out would leave the other threads waiting.  */
  wanted = ir_select (
      b, ir_binary (b, IR_SLT, threads, wanted),
      ir_binary (b, IR_SUB, wanted, ir_binary (b, IR_UREM, wanted, threads)),
      ir_binary_imm (b, IR_SMAX, wanted, 2));
  return limit_chunks (b, &plan->histograms, wanted, plan->work);
}

static split
emit_split (ir_builder *b, const ir_node *loop, ir_node *trips,
            const thread_plan *plan)
{
  ir_node *threads = ir_emit (b, IR_THREADS, IR_I64, 0, NULL);
  ir_node *grain = ir_emit (b, IR_GRAIN, IR_I64, 0, NULL);
  ir_node *one = ir_i64 (b, 1);
  ir_node *pays
      = ir_binary (b, IR_AND, ir_binary (b, IR_ULE, grain, plan->work),
                   ir_binary (b, IR_SLT, one, threads));
  ir_node *if_pays = ir_if (
      b, ir_binary (b, IR_AND, pays, ir_binary (b, IR_SLT, one, trips)));

  if_pays->flags = IR_RARE; /* Beside the work that it shares out.  */
  ir_builder in = ir_at_end (b->fn, if_pays->blocks[0]);
  ir_node *wanted = emit_wanted_chunks (&in, plan, threads, grain);
  split it = lay_out_partials (loop, &plan->carried);
  if (it.record_bytes)
    {
      ir_node *buffer
          = ir_merge (b->fn, if_pays, emit_partials_buffer (&in, &it, &wanted),
                      ir_const (b->fn, IR_PTR, 0));
      ir_node *stacked = IR_EMIT (
          b, IR_LOCAL, IR_PTR, ir_i64 (b, STACKED_PARTIALS * it.record_bytes));
      it.partials = ir_select (b, ir_binary_imm (b, IR_NE, buffer, 0), buffer,
                               stacked);
    }

  ir_node *granule = ir_i64 (b, plan->granule);
  ir_node *granules
      = ceiling_quotient (&in, ceiling_quotient (&in, trips, granule), wanted);
  ir_node *each = ir_binary (&in, IR_MUL, granules, granule);
  ir_node *counted = trips;
  if (plan->avoids_scraps)
    counted = ir_select (
        &in, ir_binary_imm (&in, IR_SLT, trips, (ir_int)2 * plan->granule),
        trips, ir_binary_imm (&in, IR_SUB, trips, plan->granule - 1));
  it.chunks
      = ir_merge (b->fn, if_pays, ceiling_quotient (&in, counted, each), one);
  it.length = ir_merge (b->fn, if_pays, each, trips);
  return it;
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

static ir_node *
field_address (ir_builder *b, const split *it, ir_node *chunk, unsigned field)
{
  return ir_binary (b, IR_PTRADD,
                    ir_index (b, it->partials, chunk, it->record_bytes),
                    ir_i64 (b, field * it->field_bytes));
}

/* Makes LOOP leave its results in memory, and everything after PARALLEL use
   them combined.  */
static void
pass_on_results (nest *n, ir_node *parallel, ir_node *loop,
                 const carry_list *carried, const split *it)
{
  ir_function *fn = n->fn;
  ir_builder after = ir_after (fn, parallel);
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
      ir_node *chunk = ir_body (parallel)->args.items[0];
      ir_node *stored = ir_resize (&in_chunk, IR_ZEXT, type, result);
      ir_store (&in_chunk, field_address (&in_chunk, it, chunk, i), stored)
          ->flags
          = IR_PRIVATE;
      total[i] = ir_carried (fold, i);
      more[i] = ir_load (&in_fold, type,
                         field_address (&in_fold, it, ir_counter (fold), i));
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
  split it = emit_split (&b, loop, trips, plan);

  ir_node *parallel = IR_EMIT (&b, IR_PARALLEL, IR_VOID, it.chunks);
  ir_node *chunk = ir_add_arg (fn, ir_body (parallel), IR_I64);
  ir_add_arg (fn, ir_body (parallel), IR_I64);
  b = ir_at_end (fn, ir_body (parallel));
  ir_move_before (loop, ir_emit (&b, IR_YIELD, IR_VOID, 0, NULL));

  b = ir_before (fn, loop);
  ir_node *end = ir_upper (loop);
  restrict_to_share (n, &b, loop, chunk, trips, it.length);
  if (plan->avoids_scraps)
    loop->operands.items[1] = ir_select (
        &b,
        ir_binary (&b, IR_EQ, ir_binary_imm (&b, IR_ADD, chunk, 1), it.chunks),
        end, ir_upper (loop));
  use_copies (n, &plan->histograms, parallel, loop);
  if (plan->carried.count)
    pass_on_results (n, parallel, loop, &plan->carried, &it);
}
