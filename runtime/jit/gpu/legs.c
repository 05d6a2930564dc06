/* Cutting a parallel loop into legs, so that it runs while its data travels.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [1, n)        for each leg, of `length' iterations after `skip'
       y[i] = x[i − 1]        start_leg (what it reaches of x and y,
                                         what is still to be written of y)
                              for i in [1, 1 + length)
                                y[skip + i] = x[skip + i − 1]

   The loop keeps its lower bound, and so its kernels keep their form.  With
   the data on the device there is one leg, and no `start_leg'.  */

#include "jit/gpu/legs.h"

#include <stddef.h>

#include "abi/device.h"
#include "jit/gpu/contraction.h"
#include "jit/gpu/parallel.h"
#include "jit/gpu/workload.h"
#include "jit/nest/guards.h"
#include "jit/nest/slice.h"
#include "jit/nest/threads.h"
#include "jit/ptx/ptx.h"

enum
{
  /* Legs start at multiples of this, which suits tiles and vectors.  */
  GRANULE = 128,
  /* The parallelism that fills a large GPU.  */
  FILLING_THREADS = 256 << 10,
  FILLING_TILE_ELEMENTS = 4 << 20
};

/* Tests turn this off, to have legs in small loops.  */
static bool
keeps_legs_long (const nest *n)
{
  return jit_enabled (n->job, "long-legs");
}

static bool
can_cut (nest *n, const ir_node *loop)
{
  /* Partial sums would depend on where the data is; and room for locals would
     be sought after the first launch.  */
  return is_parallel (n, loop) && !loop->results.count
         && !(ir_nested_traits (loop) & IR_EFFECT)
         && !holds_op (loop, IR_LOCAL)
         && (most_trips (n, loop) >= (ir_int)2 * GRANULE
             || !keeps_legs_long (n));
}

ir_node *
offer_legs (buffer_set *set)
{
  nest *n = set->nest;
  ir_node *loop = NULL;
  IR_FOR_EACH_NODE (node, nest_body (n))
    if (ir_nested_traits (node) & (IR_READS | IR_WRITES))
      {
        if (loop)
          return NULL;
        loop = node;
      }
  if (!loop || !jit_enabled (n->job, "legs") || !can_cut (n, loop))
    return NULL;
  VEC_FOR_EACH (each, set->all)
    if ((*each)->rows)
      return NULL;
  VEC_FOR_EACH (each, set->all)
    (*each)->flags |= DAVIT_BUFFER_IN_LEGS
                      | (keeps_legs_long (n) ? 0 : DAVIT_BUFFER_IN_SHORT_LEGS);
  return loop;
}

/* What IT's accesses reach in the bounder's scope; false if that is not
   known.  */
static bool
find_part (bounder *bd, const buffer *it, interval *part)
{
  *part = (interval){ 0 };
  VEC_FOR_EACH (a, it->accesses)
    {
      interval own;
      if ((*a)->array->kind != ARRAY_PLAIN
          || !find_interval (bd, (*a)->offset,
                             domain_of (bd->algebra, (*a)->node->block), &own))
        return false;
      own.upper = poly_shift (bd->algebra, own.upper, (*a)->bytes);
      if (!own.upper)
        return false;
      widen_interval (bd, part, own);
      if (!part->lower || !part->upper)
        return false;
    }
  return true;
}

/* Stores, from FIELD on, the bounds of what LOOP reaches of IT.  */
static void
describe_part (nest *n, ir_builder b, const ir_node *loop, const buffer *it,
               ir_node *field)
{
  bounder bd = nest_bounder (n);
  bd.scope = loop;
  bd.b = b;
  interval part;
  if (!find_part (&bd, it, &part))
    part = it->bytes;
  ir_node *lower = bound_value (&bd, part.lower),
          *upper = bound_value (&bd, part.upper);
  set_field (
      &b, field, 0,
      ir_select (&b, bd.valid, lower, poly_emit (&b, it->bytes.lower, NULL)));
  set_field (
      &b, field, sizeof (int64_t),
      ir_select (&b, bd.valid, upper, poly_emit (&b, it->bytes.upper, NULL)));
}

#define MEMBER(b, records, index, member)                                     \
  ir_binary_imm (b, IR_PTRADD, records,                                       \
                 (index) * sizeof (struct davit_reach)                        \
                     + offsetof (struct davit_reach, member))

/* Announces the leg of LOOP from FIRST to END.  */
static void
start_leg (buffer_set *set, ir_builder *b, ir_node *loop, ir_node *first,
           ir_node *end)
{
  nest *n = set->nest;
  ir_node *lower = ir_lower (loop), *upper = ir_upper (loop);
  ir_node *records
      = IR_EMIT (b, IR_LOCAL, IR_PTR,
                 ir_i64 (b, (int64_t)((set->all.count + 1)
                                      * sizeof (struct davit_reach))));
  loop->operands.items[0] = first;
  for (unsigned i = 0; i < set->all.count; i++)
    {
      const buffer *it = set->all.items[i];
      set_field (b, MEMBER (b, records, i, base), 0, it->base);
      loop->operands.items[1] = end;
      describe_part (n, *b, loop, it, MEMBER (b, records, i, lower));
      loop->operands.items[1] = upper;
      ir_node *written = MEMBER (b, records, i, written_lower);
      if (it->writes)
        describe_part (n, *b, loop, it, written);
      for (size_t j = 0; !it->writes && j < 2; j++)
        set_field (b, written, j * sizeof (int64_t), ir_i64 (b, 0));
    }
  loop->operands.items[0] = lower;
  PTX_SERVICE (b, start_leg, records, ir_i64 (b, set->all.count));
}

/* The iterations of one leg, given the most LEGS that are wanted.  */
static ir_node *
emit_length (nest *n, ir_builder *b, ir_node *loop, ir_node *legs)
{
  band it = find_band (n, loop);
  int64_t granule = keeps_legs_long (n) ? GRANULE : 1,
          filling
          = is_contraction (&it) ? FILLING_TILE_ELEMENTS : FILLING_THREADS;
  if (keeps_legs_long (n))
    legs = ir_binary (
        b, IR_UMIN, legs,
        ir_binary_imm (b, IR_UDIV, emit_parallelism (n), filling));
  ir_node *length = ceiling_quotient (b, emit_trip_count (b, loop),
                                      ir_binary_imm (b, IR_UMAX, legs, 1));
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
cut_into_legs (buffer_set *set, ir_node *loop)
{
  nest *n = set->nest;
  algebra_reset (&n->algebra, n->fn);
  value_range counter = range_of (n->algebra.ranges, ir_counter (loop)),
              upper = range_of (n->algebra.ranges, ir_upper (loop));
  ir_int most = most_trips (n, loop);
  ir_builder b = ir_before (n->fn, loop);
  ir_node *wanted
      = ir_binary_imm (&b, IR_LSHR, set->mapping, DAVIT_MAPPED_LEGS_SHIFT);
  ir_node *length = emit_length (n, &b, loop, wanted),
          *trips = emit_trip_count (&b, loop);
  ir_node *legs
      = ir_for (&b, ir_i64 (&b, 0), ceiling_quotient (&b, trips, length), 1);
  ir_move_before (loop, ir_body (legs)->last);

  b = ir_before (n->fn, loop);
  ir_node *skip = known_within (
      &b, ir_binary (&b, IR_MUL, ir_counter (legs), length), 0, most - 1);
  ir_node *first
      = known_within (&b, ir_binary (&b, IR_ADD, ir_lower (loop), skip),
                      counter.lower, counter.upper);
  ir_node *own
      = ir_binary (&b, IR_UMIN, length, ir_binary (&b, IR_SUB, trips, skip));
  ir_node *end = known_within (&b, ir_binary (&b, IR_ADD, first, own),
                               counter.lower, upper.upper);
  b = ir_at_end (n->fn,
                 ir_if (&b, ir_binary_imm (&b, IR_NE, wanted, 0))->blocks[0]);
  start_leg (set, &b, loop, first, end);
  skip_ahead (n, loop, skip, end, counter, upper);
}
