/* Combining what the threads of a launch have carried.
   SPDX-License-Identifier: GPL-3.0-or-later

   Lanes combine by exchanges, warps through shared memory, and blocks in a
   second launch.  The order is fixed, so results repeat.  */

#include "map/gpu/reduce.h"

enum
{
  FINAL_THREADS = 1024
};

reduction
start_reduction (nest *n, ir_node *loop)
{
  reduction r = { .carried = prepare_carried (n, loop) };
  for (unsigned i = 0; i < r.carried.count; i++)
    {
      ir_node *initial = *ir_initial (loop, i);
      VEC_PUSH (n->arena, r.initial, initial);
      VEC_PUSH (n->arena, r.values, loop->results.items[i]);
      *ir_initial (loop, i)
          = partial_start (n->fn, &r.carried.items[i], initial);
    }
  return r;
}

static ir_node **
fresh_values (const ir_builder *b, const reduction *r)
{
  return ARENA_ARRAY (b->fn->arena, ir_node *, r->carried.count);
}

static void
exchange (ir_builder *b, const reduction *r, ir_node *lane, ir_node **into)
{
  for (unsigned i = 0; i < r->carried.count; i++)
    into[i] = IR_EMIT (b, IR_EXCHANGE, r->values.items[i]->type,
                       r->values.items[i], lane);
}

/* Leaves the result for the first LANES in lane 0.  */
static void
reduce_in_warp (ir_builder *b, reduction *r, ir_node *lane, unsigned lanes)
{
  ir_node **more = fresh_values (b, r);
  for (unsigned distance = lanes / 2; distance; distance /= 2)
    {
      exchange (b, r, ir_binary_imm (b, IR_XOR, lane, distance), more);
      combine_partials (b, &r->carried, r->values.items, more);
    }
}

/* The records of part NUMBER.  */
static ir_node *
records_of (ir_builder *b, const reduction *r, ir_node *all, ir_node *number)
{
  return ir_index (b, all, number, (ir_int)r->carried.count * RECORD_BYTES);
}

static void
store_values (ir_builder b, const reduction *r, ir_node *records)
{
  for (unsigned i = 0; i < r->carried.count; i++)
    store_record (&b, records, i, r->values.items[i]);
}

static void
load_values (ir_builder *b, const reduction *r, ir_node *records,
             ir_node **into)
{
  for (unsigned i = 0; i < r->carried.count; i++)
    into[i] = load_record (b, records, i, r->initial.items[i]->type);
}

void
reduce_in_block (kernel *k, ir_builder *b, reduction *r)
{
  if (!r->carried.count)
    return;
  unsigned warps = k->threads / WARP;
  ir_node *lane = ir_convert (b, IR_TRUNC, IR_I32,
                              ir_binary_imm (b, IR_AND, k->thread, WARP - 1));
  reduce_in_warp (b, r, lane, WARP);
  if (warps > 1)
    {
      ir_node *all = share_memory (k, warps * r->carried.count * RECORD_BYTES);
      ir_node *own = records_of (b, r, all,
                                 ir_binary_imm (b, IR_UDIV, k->thread, WARP));
      /* An earlier turn may still be reading.  */
      if (b->block != ir_body (k->launch))
        emit_barrier (b);
      ir_node *if_first = ir_if (b, ir_binary_imm (b, IR_EQ, lane, 0));
      store_values (ir_at_end (b->fn, if_first->blocks[0]), r, own);
      emit_barrier (b);
      ir_node *warp = ir_binary_imm (b, IR_AND, k->thread, warps - 1);
      load_values (b, r, records_of (b, r, all, warp), r->values.items);
      reduce_in_warp (b, r, lane, warps);
    }
  exchange (b, r, ir_const (b->fn, IR_I32, 0), r->values.items);
}

void
finish_reduction (ir_builder *b, reduction *r)
{
  ir_node **total = fresh_values (b, r);
  for (unsigned i = 0; i < r->carried.count; i++)
    total[i] = r->initial.items[i];
  combine_partials (b, &r->carried, total, r->values.items);
  r->values.items = total;
}

/* Makes VALUES those of every THREADSth of the COUNT parts in ALL.  */
static void
gather_parts (const kernel *k, reduction *r, ir_node *all, ir_node *count)
{
  ir_builder b = in_kernel (k);
  ir_node *loop = ir_for (&b, k->thread, count, k->threads);
  ir_node **total = fresh_values (&b, r), **more = fresh_values (&b, r);
  for (unsigned i = 0; i < r->carried.count; i++)
    {
      ir_add_carried (
          b.fn, loop,
          partial_start (b.fn, &r->carried.items[i], r->initial.items[i]));
      total[i] = ir_carried (loop, i);
      r->values.items[i] = loop->results.items[i];
    }
  b = ir_at_end (b.fn, ir_body (loop));
  load_values (&b, r, records_of (&b, r, all, ir_counter (loop)), more);
  combine_partials (&b, &r->carried, total, more);
  for (unsigned i = 0; i < r->carried.count; i++)
    *ir_next (loop, i) = total[i];
}

void
reduce_across_blocks (kernel *k, ir_node *after, reduction *r,
                      ir_node *records)
{
  ir_function *fn = k->nest->fn;
  ir_builder b = ir_before (fn, k->launch);
  ir_node *all
      = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                 ir_binary_imm (&b, IR_MUL, k->blocks,
                                (ir_int)r->carried.count * RECORD_BYTES));
  b = in_kernel (k);
  ir_node *own = records_of (&b, r, all, k->block);
  store_values (ir_at_end (fn, if_first_thread (k, &b)->blocks[0]), r, own);

  kernel final = open_kernel (k->nest, after, ir_i64 (&b, 1), FINAL_THREADS);
  gather_parts (&final, r, all, k->blocks);
  b = in_kernel (&final);
  reduce_in_block (&final, &b, r);
  b = ir_at_end (fn, if_first_thread (&final, &b)->blocks[0]);
  finish_reduction (&b, r);
  /* The values that were added for the combining come last.  */
  r->carried.count = (unsigned)(ir_operand (records, 0)->imm / RECORD_BYTES);
  store_values (b, r, records);
}
