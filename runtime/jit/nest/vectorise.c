/* Turning a loop into one on vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)            for i in [0, n − n mod 32) step 32
                                for i in [n − n mod 32, n) step 8, masked

   Each lane has its own partial result for what the loop carries; they are
   combined after each of the two loops.  */

#include "jit/nest/vectorise.h"

#include "jit/nest/widen.h"

/* The lanes from FIRST on that come before END.  */
static ir_node *
lanes_before (ir_builder *b, ir_node *first, ir_node *end, unsigned lanes)
{
  ir_node *left
      = ir_binary (b, IR_SUB, ir_binary (b, IR_SMAX, end, first), first);
  left = ir_convert (b, IR_TRUNC, IR_I32,
                     ir_binary_imm (b, IR_UMIN, left, lanes));
  return ir_binary (b, IR_SLT, ramp (b, IR_I32, lanes, 1),
                    splat (b, left, lanes));
}

/* Combines the lanes of VECTORS into STATE.  */
static void
combine_lanes (ir_builder *b, const carry_list *carried, ir_node **state,
               ir_node *const *vectors, unsigned lanes)
{
  ir_node **low = ARENA_ARRAY (b->fn->arena, ir_node *, carried->count);
  ir_node **high = ARENA_ARRAY (b->fn->arena, ir_node *, carried->count);
  for (unsigned half = lanes / 2; half; half /= 2, vectors = low)
    {
      for (unsigned i = 0; i < carried->count; i++)
        {
          high[i] = extract (b, vectors[i], half, half);
          low[i] = extract (b, vectors[i], 0, half);
        }
      combine_partials (b, carried, low, high);
    }
  combine_partials (b, carried, state, low);
}

/* One run of vector iterations.  */
typedef struct stretch
{
  ir_node *lower, *upper;
  unsigned lanes;
  bool masked, steps_back;
} stretch;

/* Adds the loop for S ahead of the old one, and updates STATE.  */
static void
emit_stretch (const lane_view *view, const vector_plan *plan,
              const carry_list *carried, stretch s, ir_node **state)
{
  ir_function *fn = view->nest->fn;
  const ir_node *loop = view->loop;
  ir_builder b = ir_before (fn, view->loop);
  for (unsigned i = 0; i < carried->count; i++)
    state[carried->count + i] = splat (
        &b, partial_start (fn, &carried->items[i], state[i]), s.lanes);
  ir_node *wide = ir_for (&b, s.lower, s.upper, s.lanes);

  ir_builder in = ir_at_end (fn, ir_body (wide));
  ir_node *first = ir_counter (wide);
  if (s.steps_back)
    first = ir_binary (&in, IR_SMIN, first,
                       ir_binary_imm (&in, IR_SUB, s.upper, s.lanes));
  widener w = widener_for (view, in, s.lanes, first);
  w.independent = plan->independent;
  w.mask = s.masked ? lanes_before (&w.b, first, s.upper, s.lanes) : NULL;
  for (unsigned i = 0; i < carried->count; i++)
    ir_map_put (&w.vectors, ir_carried (loop, i),
                ir_carried (wide, ir_add_carried (fn, wide,
                                                  state[carried->count + i])));

  widen_block (&w, ir_body (loop));
  for (unsigned i = 0; i < carried->count; i++)
    {
      ir_node *next = widened (&w, *ir_next (loop, i));
      *ir_next (wide, i)
          = w.mask ? ir_select (&w.b, w.mask, next, ir_carried (wide, i))
                   : next;
    }
  combine_lanes (&b, carried, state, wide->results.items, s.lanes);
}

/* Where the unmasked vectors end.  */
static ir_node *
emit_main_end (ir_builder *b, const ir_node *loop, const vector_plan *plan)
{
  ir_node *trips = emit_trip_count (b, loop);
  if (plan->repeatable)
    return ir_select (b, ir_binary_imm (b, IR_ULT, trips, plan->lanes),
                      ir_lower (loop), ir_upper (loop));
  return ir_binary (b, IR_ADD, ir_lower (loop),
                    ir_binary_imm (b, IR_AND, trips, -(ir_int)plan->lanes));
}

void
vectorise (nest *n, ir_node *loop, const vector_plan *plan,
           const carry_list *carried)
{
  lane_view view = view_as_lanes (n, loop);
  ir_node **state
      = ARENA_ARRAY (n->arena, ir_node *, (size_t)2 * carried->count);
  for (unsigned i = 0; i < carried->count; i++)
    state[i] = *ir_initial (loop, i);

  ir_builder b = ir_before (n->fn, loop);
  ir_node *end
      = plan->tail_lanes ? emit_main_end (&b, loop, plan) : ir_upper (loop);
  emit_stretch (
      &view, plan, carried,
      (stretch){ ir_lower (loop), end, plan->lanes, false, plan->repeatable },
      state);
  if (plan->tail_lanes == 1)
    {
      loop->operands.items[0] = end;
      for (unsigned i = 0; i < carried->count; i++)
        *ir_initial (loop, i) = state[i];
      return;
    }

  if (plan->tail_lanes)
    emit_stretch (
        &view, plan, carried,
        (stretch){ end, ir_upper (loop), plan->tail_lanes, true, false },
        state);
  for (unsigned i = 0; i < carried->count; i++)
    ir_replace (loop->results.items[i], state[i]);
  ir_remove (loop);
}

void
vectorise_strip (nest *n, ir_node *loop, ir_node *first, unsigned lanes,
                 bool masked)
{
  lane_view view = view_as_lanes (n, loop);
  widener w = widener_for (&view, ir_before (n->fn, loop), lanes, first);
  w.independent = true;
  if (masked)
    w.mask = lanes_before (&w.b, first, ir_upper (loop), lanes);
  if (masked && ir_lower (loop) != first)
    w.mask = ir_binary (
        &w.b, IR_AND, w.mask,
        ir_not (&w.b, lanes_before (&w.b, first, ir_lower (loop), lanes)));
  widen_block (&w, ir_body (loop));
  ir_remove (loop);
}
