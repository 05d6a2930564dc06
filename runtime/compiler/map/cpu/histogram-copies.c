/* Giving each thread its own copy of a histogram.
   SPDX-License-Identifier: GPL-3.0-or-later

   The first chunk uses the real one; the others start from zeros, and are
   added to it afterwards.  */

#include "map/cpu/histogram-copies.h"

#include "loop/analysis/recurrence.h"
#include "loop/guard/guards.h"

enum
{
  /* Keeps copies on cache lines of their own.  */
  COPY_ALIGNMENT = 128,
  /* A larger histogram is left to one thread.  */
  LARGEST_HISTOGRAM = 16 << 20,
  /* Operations of the loop that pay for clearing and merging one byte.  */
  WORK_PER_BYTE = 4
};

/* Guards and memory.  */

static interval
find_hull (nest *n, bounder *bd, const ir_node *loop, const ir_node *base)
{
  interval hull = { 0 }, reach;
  access_list accesses = accesses_in (n, loop, base);
  VEC_FOR_EACH (a, accesses)
    if (find_footprint (n, *a, &reach))
      widen_interval (bd, &hull, reach);
    else
      return (interval){ 0 };
  return hull;
}

static void
find_bytes (nest *n, const ir_node *loop, histogram *copy)
{
  bounder bd = nest_bounder (n);
  interval hull = find_hull (n, &bd, loop, copy->base);
  if (!hull.lower || !hull.upper)
    {
      hull.lower = hull.upper = poly_constant (&n->algebra, 0);
      bd.valid = ir_bool (&bd.b, false);
    }
  copy->start = bound_value (&bd, hull.lower);
  copy->bytes
      = ir_binary (&bd.b, IR_SUB, bound_value (&bd, hull.upper), copy->start);
  nest_require (n, bd.valid, DAVIT_REASON_DEPENDENCE, loop->location);
}

void
reserve_copies (nest *n, const ir_node *loop, histogram_list *histograms)
{
  ir_builder ahead = ir_before (n->fn, n->version), *b = &ahead;
  VEC_FOR_EACH (copy, *histograms)
    {
      find_bytes (n, loop, copy);
      ir_node *room
          = ir_binary_imm (b, IR_SMIN, copy->bytes, LARGEST_HISTOGRAM);
      copy->pitch = ir_binary_imm (
          b, IR_AND, ir_binary_imm (b, IR_ADD, room, COPY_ALIGNMENT - 1),
          -COPY_ALIGNMENT);
      copy->copies = nest_scratch (
          n, ir_binary (b, IR_MUL, copy->pitch,
                        ir_emit (b, IR_THREADS, IR_I64, 0, NULL)));
    }
}

ir_node *
limit_chunks (ir_builder *b, const histogram_list *histograms, ir_node *chunks,
              ir_node *work)
{
  VEC_FOR_EACH (copy, *histograms)
    {
      ir_node *threads = ir_emit (b, IR_THREADS, IR_I64, 0, NULL);
      ir_node *grain = ir_emit (b, IR_GRAIN, IR_I64, 0, NULL);
      ir_node *cost = ir_binary_imm (b, IR_MUL, copy->pitch, WORK_PER_BYTE);
      ir_node *affordable = ir_select (
          b, ir_binary_imm (b, IR_EQ, grain, 0), threads,
          ir_binary (b, IR_SDIV, work, ir_binary_imm (b, IR_SMAX, cost, 1)));
      chunks = ir_binary (b, IR_SMIN, ir_binary (b, IR_SMIN, chunks, threads),
                          ir_binary_imm (b, IR_SMAX, affordable, 1));
      chunks = ir_select (
          b, ir_binary_imm (b, IR_SLE, copy->bytes, LARGEST_HISTOGRAM), chunks,
          ir_i64 (b, 1));
    }
  return chunks;
}

/* Using the copies.  */

static ir_node *
copy_number (ir_builder *b, const histogram *copy, ir_node *number)
{
  return ir_binary (b, IR_PTRADD, copy->copies,
                    ir_binary (b, IR_MUL, number, copy->pitch));
}

static void
clear_histogram (ir_builder *b, const histogram *copy, ir_node *own,
                 ir_node *is_real)
{
  ir_node *bytes = ir_select (b, is_real, ir_i64 (b, 0), copy->bytes);
  ir_node *loop = ir_for (b, ir_i64 (b, 0), bytes, ir_bytes (copy->sum));
  ir_builder inside = ir_at_end (b->fn, ir_body (loop));
  ir_store (&inside, ir_binary (&inside, IR_PTRADD, own, ir_counter (loop)),
            ir_const (b->fn, copy->sum, 0));
}

/* An element that no iteration added to is not touched.  */
static void
merge_histograms (ir_builder *b, const histogram *copy, ir_node *chunks)
{
  ir_function *fn = b->fn;
  ir_node *each_copy = ir_for (b, ir_i64 (b, 1), chunks, 1);
  ir_builder in = ir_at_end (fn, ir_body (each_copy));
  ir_node *own = copy_number (&in, copy, ir_counter (each_copy));
  ir_node *real = ir_binary (&in, IR_PTRADD, copy->base, copy->start);
  ir_node *each
      = ir_for (&in, ir_i64 (b, 0), copy->bytes, ir_bytes (copy->sum));

  in = ir_at_end (fn, ir_body (each));
  bool is_float = ir_is_float (copy->sum);
  ir_node *count = ir_load (
      &in, copy->sum, ir_binary (&in, IR_PTRADD, own, ir_counter (each)));
  ir_node *if_any
      = ir_if (&in, ir_binary_imm (&in, is_float ? IR_FNE : IR_NE, count, 0));

  in = ir_at_end (fn, if_any->blocks[0]);
  ir_node *total = ir_binary (&in, IR_PTRADD, real, ir_counter (each));
  ir_store (&in, total,
            ir_binary (&in, is_float ? IR_FADD : IR_ADD,
                       ir_load (&in, copy->sum, total), count));
}

static void
use_copy (nest *n, const histogram *copy, ir_node *parallel, ir_node *loop)
{
  ir_node *chunks = ir_operand (parallel, 0);
  ir_node *chunk = ir_body (parallel)->args.items[0];
  ir_builder b = ir_before (n->fn, loop);
  ir_node *is_real = ir_binary_imm (&b, IR_EQ, chunk, 0);
  ir_node *own = copy_number (&b, copy, chunk);
  ir_node *base = ir_select (
      &b, is_real, copy->base,
      ir_binary (&b, IR_PTRADD, own,
                 ir_binary (&b, IR_SUB, ir_i64 (&b, 0), copy->start)));

  access_list accesses = accesses_in (n, loop, copy->base);
  VEC_FOR_EACH (a, accesses)
    {
      ir_node *node = (*a)->node;
      ir_builder at = ir_before (n->fn, node);
      node->operands.items[0] = ir_binary (
          &at, IR_PTRADD, base, poly_emit (&at, (*a)->offset, NULL));
      if (!(*a)->writes)
        let_wrap (n->fn, node);
    }
  clear_histogram (&b, copy, own, is_real);
  b = ir_after (n->fn, parallel);
  merge_histograms (&b, copy, chunks);
}

void
use_copies (nest *n, const histogram_list *histograms, ir_node *parallel,
            ir_node *loop)
{
  VEC_FOR_EACH (copy, *histograms)
    use_copy (n, copy, parallel, loop);
}
