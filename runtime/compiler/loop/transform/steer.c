/* Running a loop's steering ahead of it, as an ordered stage.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                            for i: table[i] = u; u += h
       y[i] = work (u); u += h   =>   for i: y[i] = work (table[i])

   Unlike distribution, this takes the recurrence from wherever it stands in
   the body, and out of the loops around that do not change it.  */

#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/reduction.h"
#include "loop/transform/transform.h"
#include "scalar/steering.h"
#include "scalar/strips.h"

enum
{
  FEWEST_TRIPS = 8,
  MAX_STEERINGS = 8
};

static bool
is_invariant (const nest *n, const steering *found)
{
  VEC_FOR_EACH (input, found->inputs)
    if (ir_is_inside (*input, n->version))
      return false;
  return !found->loads.count;
}

/* Counts.  */

/* Ahead of the version, the steering may have values that the loop would not
   go by, and never end.  */
static ir_node *
count_ahead (nest *n, const steering *found, bool is_sure)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *count = emit_count (&b, found, is_sure ? 0 : LARGEST_STRIP);
  if (!is_sure)
    nest_require (n, ir_binary_imm (&b, IR_SLT, count, LARGEST_STRIP),
                  DAVIT_REASON_WIDE_INDEX, found->loop->location);
  return count;
}

static void
count_loops_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (each, loops)
    {
      ir_node *loop = *each;
      steering found;
      count_loops_in (n, ir_body (loop));
      if (!find_exit_steering (n->arena, loop, &found)
          || !is_invariant (n, &found))
        continue;
      bool is_sure = ir_parent (loop) == n->version
                     && !n->speculative_loads.count && !may_not_return (loop);
      if (!is_sure && n->job->signature.flags & DAVIT_SIGNATURE_WIDE)
        continue;
      ir_node *count = count_ahead (n, &found, is_sure);
      nest_record (n, DAVIT_STEP_COUNT_AHEAD,
                   peel_counted (n->fn, loop, count), "counted ahead");
    }
}

void
count_loops_ahead (nest *n)
{
  count_loops_in (n, nest_body (n));
}

/* Tables.  */

/* Sets *FOUND to the recurrences of LOOP.  Ordered sums that nothing reads are
   left for distribution.  */
static bool
find_recurrences (nest *n, ir_node *loop, steering *found)
{
  if (!is_counted (loop) || loop->flags & IR_STRIPS
      || most_trips (n, loop) < FEWEST_TRIPS)
    return false;
  carry_list carried = classify_carried (n->fn, loop);
  ir_nodes serial = { 0 };
  for (unsigned i = 0; i < carried.count; i++)
    if (carry_obstacle (&carried.items[i]) == DAVIT_REASON_RECURRENCE)
      VEC_PUSH (n->arena, serial, ir_carried (loop, i));
  if (!serial.count || loop_dependences (n, loop)->obstacle.reason
      || !find_steering (n->arena, loop, serial.count, serial.items, found))
    return false;
  VEC_FOR_EACH (load, found->loads)
    if (is_written_within (n, nest_access (n, *load), loop))
      return false;
  /* A load must not come before the test that would have stopped it.  */
  return !found->loads.count || !may_not_return (loop);
}

static ir_node *
entry_address (ir_builder *b, ir_node *table, const ir_node *loop,
               ir_type type)
{
  return ir_index (b, table,
                   edit_exact (b, IR_SUB, ir_counter (loop), ir_lower (loop)),
                   ir_bytes (type));
}

/* Makes FOUND's loop load its values from tables of so many ENTRIES, which are
   filled just ahead of PLACE.  */
static void
tabulate (nest *n, const steering *found, ir_node *place, ir_node *entries)
{
  ir_function *fn = n->fn;
  ir_node *loop = found->loop;
  ir_builder b = ir_before (fn, place);
  ir_map map = { .arena = n->arena };
  ir_node *filler = emit_steering (&b, found, &map);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *carried = ir_carried (loop, i);
      if (!set_has (&found->slice, carried))
        continue;
      ir_type type = carried->type == IR_BOOL ? IR_I8 : carried->type;
      b = ir_before (fn, filler);
      ir_node *table = IR_EMIT (
          &b, IR_LOCAL, IR_PTR,
          edit_exact (&b, IR_MUL, entries, ir_i64 (&b, ir_bytes (type))));
      b = ir_at_end (fn, ir_body (filler));
      ir_node *address = entry_address (&b, table, filler, type);
      ir_store (&b, address,
                ir_resize (&b, IR_ZEXT, type, ir_mapped (&map, carried)));

      b = ir_before (fn, ir_body (loop)->first);
      ir_node *value
          = ir_load (&b, type, entry_address (&b, table, loop, type));
      ir_replace (carried, type == carried->type
                               ? value
                               : ir_binary_imm (&b, IR_NE, value, 0));
      *ir_next (loop, i) = carried;
      ir_replace (loop->results.items[i],
                  ir_mapped (&map, loop->results.items[i]));
    }
}

/* The loop around FOUND's that one table can serve throughout; or null.  */
static ir_node *
sharing_loop (nest *n, const steering *found)
{
  const poly *trips = trip_count (&n->algebra, found->loop);
  if (found->loads.count || !trips || poly_varies (trips, n->version)
      || n->job->signature.flags & DAVIT_SIGNATURE_WIDE)
    return NULL;
  ir_node *outer
      = outermost_loop_after (found->loop, found->inputs, nest_body (n));
  /* What it assumes may hold only where it stands.  */
  IR_FOR_EACH_NESTED (node, ir_body (found->loop))
    if (node->op == IR_ASSUME && set_has (&found->slice, node))
      return NULL;
  return outer;
}

static void
share_table (nest *n, const steering *found, ir_node *outer)
{
  bounder bd = nest_bounder (n);
  ir_node *entries = ir_binary_imm (
      &bd.b, IR_SMAX, bound_value (&bd, trip_count (&n->algebra, found->loop)),
      0);
  nest_require (n,
                both (&bd.b, bd.valid,
                      ir_binary_imm (&bd.b, IR_SLE, entries, LONGEST_STRIP)),
                DAVIT_REASON_WIDE_INDEX, found->loop->location);
  tabulate (n, found, outer, entries);
}

static void
table_by_strips (nest *n, const steering *found)
{
  ir_builder b = ir_before (n->fn, found->loop);
  ir_int most = most_trips (n, found->loop);
  ir_node *entries
      = ir_i64 (&b, most < LONGEST_STRIP ? (int64_t)most : LONGEST_STRIP);
  if (most > LONGEST_STRIP)
    strip_mine (n->fn, found->loop, entries);
  tabulate (n, found, found->loop, entries);
}

static bool
steer_once (nest *n, const ir_block *block, bool under_threads)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      steering found;
      bool is_steered = find_recurrences (n, *loop, &found);
      ir_node *outer = is_steered ? sharing_loop (n, &found) : NULL;
      if (is_steered && (outer || !under_threads)
          && leaves_enough (&found, outer))
        {
          nest_record (n, DAVIT_STEP_STEER, *loop, "its recurrence run ahead");
          if (outer)
            share_table (n, &found, outer);
          else
            table_by_strips (n, &found);
          return true;
        }
      if (steer_once (n, ir_body (*loop),
                      under_threads || is_parallel_once_cut (n, *loop)))
        return true;
    }
  return false;
}

void
run_steering_ahead (nest *n)
{
  if (n->in_parallel || n->unguarded || n->failure)
    return;
  for (unsigned i = 0;
       i < MAX_STEERINGS && steer_once (n, nest_body (n), false); i++)
    nest_tidy (n);
}
