/* Unrolling a time loop that swaps its buffers.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t in [0, n)                  for u in [0, ⌈n / 2⌉)
       sweep (to, from)                 sweep (b, a)
       swap (to, from)                  if (2·u + 1 < n) sweep (a, b)

   The pointers are then invariants, so one guard serves all steps, and the
   steps can be tiled.  */

#include "loop/transform/transform.h"

enum
{
  LONGEST_PERIOD = 3,
  /* Of all copies together.  */
  MAX_NODES = 900
};

/* The number of the carried value that number INDEX is in the next iteration,
   or -1.  */
static int
source_of (const ir_node *loop, unsigned index)
{
  const ir_node *next = *ir_next (loop, index);
  return next->op == IR_ARG && next->block == ir_body (loop)
                 && next->type == IR_PTR
             ? (int)next->imm - 1
             : -1;
}

/* What carried value INDEX is after STEPS iterations.  */
static ir_node *
value_after (const ir_node *loop, unsigned index, unsigned steps)
{
  while (steps--)
    index = (unsigned)source_of (loop, index);
  return *ir_initial (loop, index);
}

/* After how many iterations all that LOOP carries is as it was; 0 if not
   soon.  */
static unsigned
period_of (const ir_node *loop)
{
  unsigned count = loop->results.count;
  for (unsigned i = 0; i < count; i++)
    if (source_of (loop, i) < 0)
      return 0;
  for (unsigned period = 2; count && period <= LONGEST_PERIOD; period++)
    {
      bool returns = true;
      for (unsigned i = 0; i < count; i++)
        returns &= value_after (loop, i, period) == *ir_initial (loop, i);
      if (returns)
        return period;
    }
  return 0;
}

static void
unroll (ir_function *fn, ir_node *loop, unsigned period)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *trips = emit_trip_count (&b, loop);
  ir_node *rounds
      = ir_for (&b, ir_i64 (&b, 0),
                ceiling_quotient (&b, trips, ir_i64 (&b, period)), 1);
  for (unsigned step = 0; step < period; step++)
    {
      ir_builder in = ir_at_end (fn, ir_body (rounds));
      ir_node *done = ir_binary_imm (
          &in, IR_ADD,
          ir_binary_imm (&in, IR_MUL, ir_counter (rounds), period), step);
      if (step)
        in = ir_at_end (
            fn, ir_if (&in, ir_binary (&in, IR_SLT, done, trips))->blocks[0]);
      ir_map map = { .arena = fn->arena };
      ir_map_put (&map, ir_counter (loop),
                  ir_binary (&in, IR_ADD, ir_lower (loop), done));
      for (unsigned i = 0; i < loop->results.count; i++)
        ir_map_put (&map, ir_carried (loop, i), value_after (loop, i, step));
      ir_clone_contents (&in, ir_body (loop), &map);
    }

  ir_node *odd_steps = ir_binary_imm (&b, IR_UREM, trips, period);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *final = *ir_initial (loop, i);
      for (unsigned step = 1; step < period; step++)
        final = ir_select (&b, ir_binary_imm (&b, IR_EQ, odd_steps, step),
                           value_after (loop, i, step), final);
      ir_replace (loop->results.items[i], final);
    }
  ir_remove (loop);
}

void
unroll_rotation (nest *n)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  if (loops.count != 1 || !is_counted (loops.items[0]))
    return;
  ir_node *loop = loops.items[0];
  unsigned period = period_of (loop);
  if (!period || period * node_count (loop) > MAX_NODES
      || !loops_in (n->arena, ir_body (loop)).count)
    return;
  unroll (n->fn, loop, period);
  nest_record (n, DAVIT_STEP_UNROLL_ROTATION, loop, NULL);
}
