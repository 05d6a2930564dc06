/* Cutting a parallel loop into chunks, so that it runs while its data travels.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [1, n)        for each chunk, of `length' iterations after `skip'
       y[i] = x[i − 1]        start_chunk (what it reaches of x and y,
                                           what is still to be written of y)
                              for i in [1, 1 + length)
                                y[skip + i] = x[skip + i − 1]

   The loop keeps its lower bound, and so its kernels keep their form.  With
   the data on the device there is one chunk, and no `start_chunk'.  */

#include "map/gpu/chunks.h"

#include <stddef.h>

#include "abi/device.h"
#include "analysis/slice.h"
#include "ir/service.h"
#include "loop/guard/guards.h"
#include "map/gpu/contraction.h"
#include "map/gpu/parallel.h"
#include "map/gpu/workload.h"

enum
{
  /* Chunks start at multiples of this, which suits tiles and vectors.  */
  GRANULE = 128,
  /* The parallelism that fills a large GPU.  */
  FILLING_THREADS = 256 << 10,
  FILLING_TILE_ELEMENTS = 4 << 20
};

/* Tests turn this off, to have chunks in small loops.  */
static bool
keeps_chunks_long (const nest *n)
{
  return jit_enabled (n->job, DAVIT_STEP_LONG_CHUNKS);
}

static bool
can_cut (nest *n, const ir_node *loop)
{
  /* Partial sums would depend on where the data is; and room for locals would
     be sought after the first launch.  */
  return is_parallel (n, loop) && !loop->results.count
         && !ir_holds_op (loop, IR_LOCAL)
         && (most_trips (n, loop) >= (ir_int)2 * GRANULE
             || !keeps_chunks_long (n));
}

ir_node *
offer_chunks (buffer_set *set)
{
  nest *n = set->nest;
  ir_node *loop = NULL;
  IR_FOR_EACH_NODE (node, nest_body (n))
    if (ir_nested_traits (node) & IR_EFFECT && node->op != IR_YIELD)
      return NULL;
    else if (ir_nested_traits (node) & (IR_READS | IR_WRITES))
      loop = node;
  if (!loop || !set->all.count || !jit_enabled (n->job, DAVIT_STEP_CHUNKS)
      || !can_cut (n, loop))
    return NULL;
  VEC_FOR_EACH (each, set->all)
    if ((*each)->rows)
      return NULL;
  VEC_FOR_EACH (each, set->all)
    (*each)->flags
        |= DAVIT_BUFFER_IN_CHUNKS
           | (keeps_chunks_long (n) ? 0 : DAVIT_BUFFER_IN_SHORT_CHUNKS);
  return loop;
}

/* Reaches.  */

/* What IT's accesses reach in the bounder's scope; false if that is not
   known.  */
static bool
find_part (bounder *bd, const buffer *it, interval *part)
{
  *part = (interval){ 0 };
  VEC_FOR_EACH (a, it->accesses)
    {
      interval own;
      if (!ir_is_inside ((*a)->node, bd->scope))
        continue;
      if ((*a)->array->kind != ARRAY_PLAIN
          || !find_interval (bd, (*a)->offset,
                             domain_of (bd->algebra, (*a)->node->block), &own)
          || !(own.upper = poly_shift (bd->algebra, own.upper, (*a)->bytes)))
        return false;
      widen_interval (bd, part, own);
      if (!part->lower || !part->upper)
        return false;
    }
  return true;
}

typedef struct offsets
{
  ir_node *lower, *upper;
} offsets;

static offsets
all_or_nothing (ir_builder *b, const buffer *it, bool is_all)
{
  if (!is_all)
    return (offsets){ ir_i64 (b, 0), ir_i64 (b, 0) };
  ir_node *lower = poly_emit (b, it->bytes.lower, NULL);
  return (offsets){ lower, poly_emit (b, it->bytes.upper, NULL) };
}

/* What LOOP would reach of IT, if it ran from FIRST to END.  */
static offsets
emit_part (nest *n, ir_builder *b, ir_node *loop, const buffer *it,
           ir_node *first, ir_node *end)
{
  ir_node *lower = ir_lower (loop), *upper = ir_upper (loop);
  bounder bd = nest_bounder (n);
  bd.scope = loop;
  bd.b = *b;
  interval part;
  loop->operands.items[0] = first;
  loop->operands.items[1] = end;
  bool is_found = find_part (&bd, it, &part);
  loop->operands.items[0] = lower;
  loop->operands.items[1] = upper;
  offsets all = all_or_nothing (b, it, !is_found || part.lower);
  if (!is_found || !part.lower)
    return all;
  lower = bound_value (&bd, part.lower);
  upper = bound_value (&bd, part.upper);
  lower = ir_select (b, bd.valid, lower, all.lower);
  return (offsets){ lower, ir_select (b, bd.valid, upper, all.upper) };
}

static bool
is_reached_outside (const buffer *it, const ir_node *loop)
{
  VEC_FOR_EACH (a, it->accesses)
    if (!ir_is_inside ((*a)->node, loop))
      return true;
  return false;
}

#define SET_MEMBER(b, record, member, value)                                  \
  set_field (b, record, offsetof (struct davit_reach, member), value)

/* If WANTED chunks, announces that of LOOP from FIRST to END; or, if those are
   null, all that comes ahead of LOOP.  */
static void
start_chunk (buffer_set *set, ir_builder b, ir_node *wanted, ir_node *loop,
             ir_node *first, ir_node *end)
{
  nest *n = set->nest;
  const int64_t size = sizeof (struct davit_reach);
  b = ir_at_end (n->fn,
                 ir_if (&b, ir_binary_imm (&b, IR_NE, wanted, 0))->blocks[0]);
  ir_node *records = IR_EMIT (&b, IR_LOCAL, IR_PTR,
                              ir_i64 (&b, (set->all.count + 1) * size));
  VEC_FOR_EACH (each, set->all)
    {
      const buffer *it = *each;
      offsets now
          = first ? emit_part (n, &b, loop, it, first, end)
                  : all_or_nothing (&b, it, is_reached_outside (it, loop));
      offsets later = first && it->writes
                          ? emit_part (n, &b, loop, it, first, ir_upper (loop))
                          : all_or_nothing (&b, it, it->writes);
      ir_node *record = ir_binary_imm (&b, IR_PTRADD, records,
                                       (ir_int)(it->number - 1) * size);
      SET_MEMBER (&b, record, base, it->base);
      SET_MEMBER (&b, record, lower, now.lower);
      SET_MEMBER (&b, record, upper, now.upper);
      SET_MEMBER (&b, record, written_lower, later.lower);
      SET_MEMBER (&b, record, written_upper, later.upper);
    }
  IR_CALL_SERVICE (&b, start_chunk, records, ir_i64 (&b, set->all.count));
}

/* Announces the accesses ahead of LOOP, if there are any.  */
static void
start_prelude (buffer_set *set, ir_node *wanted, ir_node *loop)
{
  VEC_FOR_EACH (each, set->all)
    if (is_reached_outside (*each, loop))
      {
        start_chunk (set, ir_after (set->nest->fn, wanted), wanted, loop, NULL,
                     NULL);
        return;
      }
}

/* Cutting.  */

/* The iterations of one chunk, given the most CHUNKS that are wanted.  */
static ir_node *
emit_length (nest *n, ir_builder *b, ir_node *loop, ir_node *chunks)
{
  band it = find_band (n, loop);
  int64_t granule = keeps_chunks_long (n) ? GRANULE : 1,
          filling
          = is_contraction (&it) ? FILLING_TILE_ELEMENTS : FILLING_THREADS;
  if (keeps_chunks_long (n))
    chunks = ir_binary (
        b, IR_UMIN, chunks,
        ir_binary_imm (b, IR_UDIV, emit_parallelism (n, loop), filling));
  ir_node *length = ceiling_quotient (b, emit_trip_count (b, loop),
                                      ir_binary_imm (b, IR_UMAX, chunks, 1));
  length = ir_binary_imm (
      b, IR_AND, ir_binary_imm (b, IR_ADD, length, granule - 1), -granule);
  return ir_binary_imm (b, IR_UMAX, length, granule);
}

/* Makes LOOP count up to END − SKIP, and its body add SKIP.  */
static void
skip_ahead (nest *n, ir_node *loop, ir_node *skip, ir_node *end,
            value_range counter, value_range upper)
{
  ir_builder b = ir_before (n->fn, loop);
  loop->operands.items[1] = known_within (
      &b, edit_exact (&b, IR_SUB, end, skip), counter.lower, upper.upper);
  ir_node *first = ir_body (loop)->first, *old = ir_counter (loop);
  b = ir_before (n->fn, first);
  ir_node *moved = known_within (&b, edit_exact (&b, IR_ADD, old, skip),
                                 counter.lower, counter.upper);
  replace_uses_from (n, first, &(ir_nodes){ &old, 1, 1 }, &moved);
}

void
cut_into_chunks (buffer_set *set, ir_node *loop)
{
  nest *n = set->nest;
  algebra_reset (&n->algebra, n->fn);
  value_range counter = range_of (n->algebra.ranges, ir_counter (loop)),
              upper = range_of (n->algebra.ranges, ir_upper (loop));
  ir_int most = most_trips (n, loop);
  ir_builder b = ir_before (n->fn, set->all.items[0]->shift);
  ir_node *wanted
      = ir_binary_imm (&b, IR_LSHR, set->mapping, DAVIT_MAPPED_CHUNKS_SHIFT);
  start_prelude (set, wanted, loop);
  b = ir_before (n->fn, loop);
  ir_node *length = emit_length (n, &b, loop, wanted),
          *trips = emit_trip_count (&b, loop);
  ir_node *chunks
      = ir_for (&b, ir_i64 (&b, 0), ceiling_quotient (&b, trips, length), 1);
  ir_move_before (loop, ir_body (chunks)->last);

  b = ir_before (n->fn, loop);
  ir_node *skip = known_within (
      &b, ir_binary (&b, IR_MUL, ir_counter (chunks), length), 0, most - 1);
  ir_node *first
      = known_within (&b, ir_binary (&b, IR_ADD, ir_lower (loop), skip),
                      counter.lower, counter.upper);
  ir_node *own
      = ir_binary (&b, IR_UMIN, length, ir_binary (&b, IR_SUB, trips, skip));
  ir_node *end = known_within (&b, ir_binary (&b, IR_ADD, first, own),
                               counter.lower, upper.upper);
  start_chunk (set, b, wanted, loop, first, end);
  skip_ahead (n, loop, skip, end, counter, upper);
}
