/* Turning a loop into one on vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)            for i in [0, n − n mod 32) step 32
                                for i in [n − n mod 32, n) step 8, masked

   Each lane has its own partial result for what the loop carries; they are
   combined after each of the two loops.  */

#include "map/vector/vectorise.h"

#include "map/vector/widen.h"

enum
{
  /* Vectors in the shortest loop that is worth aligning.  */
  SHORTEST_ALIGNED = 6,
  /* Registers' worth, if that takes a tail and masked stores are slow.  */
  SHORTEST_ALIGNED_BY_TAIL = 48
};

/* The lanes from FIRST on that come before END.  */
static ir_node *
lanes_before (ir_builder *b, ir_node *first, ir_node *end, unsigned lanes)
{
  ir_node *left
      = ir_binary (b, IR_SUB, ir_binary (b, IR_SMAX, end, first), first);
  left = ir_convert (b, IR_TRUNC, IR_I32,
                     ir_binary_imm (b, IR_UMIN, left, lanes));
  return ir_binary (b, IR_SLT, ramp (b, IR_I32, lanes, 1),
                    ir_splat (b, left, lanes));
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
          high[i] = ir_extract (b, vectors[i], half, half);
          low[i] = ir_extract (b, vectors[i], 0, half);
        }
      combine_partials (b, carried, low, high);
    }
  combine_partials (b, carried, state, low);
}

/* How many iterations from FIRST it takes until the loop's first contiguous
   store starts a register's worth of aligned bytes; zero if the loop is too
   short for that to pay.  Null if there is no such store.  */
static ir_node *
emit_lead_in (ir_builder *b, const lane_view *view, const vector_plan *plan)
{
  nest *n = view->nest;
  unsigned lanes = plan->lanes;
  const memory_access *store = NULL;
  VEC_FOR_EACH (a, n->accesses)
    if (!store && (*a)->writes && ir_parent ((*a)->node) == view->loop
        && !ir_is_inside ((*a)->base, view->loop)
        && layout_of (view, *a) == LAYOUT_CONTIGUOUS)
      store = *a;
  const poly *rest = NULL;
  if (store)
    poly_factor (&n->algebra, store->offset, ir_counter (view->loop), &rest);
  /* A local array is aligned already.  */
  if (!store || poly_varies (rest, view->loop) || store->base->op == IR_LOCAL
      || loops_in (n->arena, ir_body (view->loop)).count
      || !jit_enabled (n->job, DAVIT_STEP_ALIGN))
    return NULL;

  ir_map at_start = { .arena = n->arena };
  ir_map_put (&at_start, ir_counter (view->loop), ir_lower (view->loop));
  ir_node *address
      = ir_binary (b, IR_ADD, ir_convert (b, IR_BITCAST, IR_I64, store->base),
                   poly_emit (b, store->offset, &at_start));
  unsigned alignment = n->job->target.vector_bytes;
  alignment
      = lanes * store->bytes < alignment ? lanes * store->bytes : alignment;
  ir_node *bytes = ir_binary_imm (
      b, IR_AND, ir_binary (b, IR_SUB, ir_i64 (b, 0), address), alignment - 1);
  ir_int shortest = (ir_int)SHORTEST_ALIGNED * lanes;
  if (!plan->repeatable && has_slow_masked_stores (n))
    shortest = (ir_int)SHORTEST_ALIGNED_BY_TAIL * alignment / store->bytes;
  ir_node *is_short
      = ir_binary_imm (b, IR_ULT, emit_trip_count (b, view->loop), shortest);
  return ir_select (b, is_short, ir_i64 (b, 0),
                    ir_binary_imm (b, IR_UDIV, bytes, store->bytes));
}

/* Writes the body of W's loop in WIDE, and sets what that carries on.  */
static void
widen_body (widener *w, ir_node *wide, const scan_list *scans)
{
  const ir_node *loop = w->view->loop, *rest = ir_body (loop)->first;
  VEC_FOR_EACH (s, *scans)
    {
      const ir_node *end = s->last ? s->last->next : rest;
      widen_nodes (w, rest, end);
      rest = end;
      *ir_next (wide, s->index)
          = widen_scan (w, s, ir_carried (wide, s->index));
    }
  widen_nodes (w, rest, ir_body (loop)->last);
  for (unsigned i = 0; i < loop->results.count; i++)
    if (*ir_next (wide, i) == ir_carried (wide, i))
      {
        ir_node *next = widened (w, *ir_next (loop, i));
        *ir_next (wide, i)
            = w->mask ? ir_select (&w->b, w->mask, next, ir_carried (wide, i))
                      : next;
      }
}

/* One run of vector iterations.  */
typedef struct stretch
{
  ir_node *lower, *upper;
  unsigned lanes;
  bool masked, steps_back;
  /* Unless null, the first vector is followed by one that starts this far in.
   */
  ir_node *lead_in;
} stretch;

/* Adds the loop for S ahead of the old one, and updates STATE.  */
static void
emit_stretch (const lane_view *view, const vector_plan *plan,
              const carry_list *carried, stretch s, ir_node **state)
{
  ir_function *fn = view->nest->fn;
  const ir_node *loop = view->loop;
  ir_builder b = ir_before (fn, view->loop);
  /* Combining the lanes is not free, even if they have done nothing.  */
  ir_node *if_any
      = ir_if (&b, carried->count ? ir_binary (&b, IR_SLT, s.lower, s.upper)
                                  : ir_bool (&b, true));
  b = ir_at_end (fn, if_any->blocks[0]);
  ir_node **partials = ARENA_ARRAY (fn->arena, ir_node *, carried->count);
  for (unsigned i = 0; i < carried->count; i++)
    partials[i] = ir_splat (
        &b, partial_start (fn, &carried->items[i], state[i]), s.lanes);
  ir_node *start = s.lower;
  if (s.lead_in)
    start = ir_binary (
        &b, IR_SUB, start,
        ir_binary_imm (&b, IR_AND,
                       ir_binary (&b, IR_SUB, ir_i64 (&b, 0), s.lead_in),
                       s.lanes - 1));
  ir_node *wide = ir_for (&b, start, s.upper, s.lanes);

  ir_builder in = ir_at_end (fn, ir_body (wide));
  ir_node *first = ir_counter (wide);
  if (s.lead_in)
    first = ir_binary (&in, IR_SMAX, first, s.lower);
  if (s.steps_back)
    first = ir_binary (&in, IR_SMIN, first,
                       ir_binary_imm (&in, IR_SUB, s.upper, s.lanes));
  widener w = widener_for (view, in, s.lanes, first);
  w.independent = plan->independent;
  if (!s.masked && !carried->count && !plan->serial_part.last)
    deal_iterations (&w);
  w.mask = s.masked ? lanes_before (&w.b, first, s.upper, s.lanes) : NULL;
  for (unsigned i = 0; i < carried->count; i++)
    ir_map_put (&w.vectors, ir_carried (loop, i),
                ir_carried (wide, ir_add_carried (fn, wide, partials[i])));

  widen_body (&w, wide, &plan->scans);
  for (unsigned i = 0; i < carried->count; i++)
    partials[i] = state[i];
  combine_lanes (&b, carried, partials, wide->results.items, s.lanes);
  for (unsigned i = 0; i < carried->count; i++)
    state[i] = ir_merge (fn, if_any, partials[i], state[i]);
}

/* Where the unmasked vectors from START end.  */
static ir_node *
emit_main_end (ir_builder *b, ir_node *start, ir_node *upper,
               const vector_plan *plan)
{
  ir_node *trips
      = ir_binary (b, IR_SUB, ir_binary (b, IR_SMAX, upper, start), start);
  if (plan->repeatable)
    return ir_select (b, ir_binary_imm (b, IR_ULT, trips, plan->lanes), start,
                      upper);
  return ir_binary (b, IR_ADD, start,
                    ir_binary_imm (b, IR_AND, trips, -(ir_int)plan->lanes));
}

/* Makes the loop run twice: for the iterations that lead in to an aligned
   address, which all go to its tail, and then for the rest.  */
static void
split_off_lead_in (ir_function *fn, ir_node *loop, ir_node *lead_in)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *aligned = ir_binary (&b, IR_ADD, ir_lower (loop), lead_in);
  ir_node *first_part = ir_convert (&b, IR_ZEXT, IR_I64,
                                    ir_binary_imm (&b, IR_EQ, lead_in, 0));
  ir_node *parts = ir_for (&b, first_part, ir_i64 (&b, 2), 1);
  ir_move_before (loop, ir_body (parts)->last);
  b = ir_before (fn, loop);
  ir_node *leads_in = ir_binary_imm (&b, IR_EQ, ir_counter (parts), 0);
  loop->operands.items[0] = ir_select (&b, leads_in, ir_lower (loop), aligned);
  loop->operands.items[1] = ir_select (&b, leads_in, aligned, ir_upper (loop));
}

/* Leaves runs of fewer than SHORTEST iterations to a copy of LOOP, or of the
 * loop around, if that can be chosen as a whole. */
static void
spare_short_runs (nest *n, ir_node *loop, unsigned shortest)
{
  const poly *trips = trip_count (&n->algebra, loop);
  ir_node *outer = ir_parent (loop), *whole = loop;
  if (outer->op == IR_FOR && !outer->results.count
      && loops_in (n->arena, ir_body (outer)).count == 1
      && !poly_varies (trips, outer))
    whole = outer;
  ir_builder b = ir_before (n->fn, whole);
  version_loop (
      n->fn, whole,
      ir_binary_imm (&b, IR_SLT, poly_emit (&b, trips, NULL), shortest));
}

void
vectorise (nest *n, ir_node *loop, const vector_plan *plan,
           const carry_list *carried)
{
  lane_view view = view_as_lanes (n, loop);
  view.serial_part = plan->serial_part;
  ir_node **state = ARENA_ARRAY (n->arena, ir_node *, carried->count);
  for (unsigned i = 0; i < carried->count; i++)
    state[i] = *ir_initial (loop, i);

  if (plan->shortest_run && trip_count (&n->algebra, loop))
    spare_short_runs (n, loop, plan->shortest_run);
  ir_builder b = ir_before (n->fn, loop);
  bool can_align = plan->repeatable || (plan->may_lead_in && !carried->count);
  ir_node *lead_in = can_align ? emit_lead_in (&b, &view, plan) : NULL;
  if (lead_in && !plan->repeatable)
    {
      split_off_lead_in (n->fn, loop, lead_in);
      b = ir_before (n->fn, loop);
    }
  ir_node *end = plan->tail_lanes ? emit_main_end (&b, ir_lower (loop),
                                                   ir_upper (loop), plan)
                                  : ir_upper (loop);
  if (plan->allowed)
    end = ir_select (&b, plan->allowed, end, ir_lower (loop));
  emit_stretch (&view, plan, carried,
                (stretch){ ir_lower (loop), end, plan->lanes, false,
                           plan->repeatable,
                           plan->repeatable ? lead_in : NULL },
                state);
  if (plan->middle_lanes)
    {
      ir_node *start = end;
      end = emit_main_end (&b, start, ir_upper (loop),
                           &(vector_plan){ .lanes = plan->middle_lanes });
      emit_stretch (&view, plan, carried,
                    (stretch){ start, end, .lanes = plan->middle_lanes },
                    state);
    }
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
        (stretch){ end, ir_upper (loop), plan->tail_lanes, .masked = true },
        state);
  for (unsigned i = 0; i < carried->count; i++)
    ir_replace (loop->results.items[i], state[i]);
  ir_remove (loop);
}

void
vectorise_masked (nest *n, ir_node *loop, unsigned lanes)
{
  lane_view view = view_as_lanes (n, loop);
  emit_stretch (
      &view, &(vector_plan){ .independent = true }, &(carry_list){ 0 },
      (stretch){ ir_lower (loop), ir_upper (loop), lanes, .masked = true },
      NULL);
  ir_remove (loop);
}

void
vectorise_strip (const lane_view *view, ir_node *first, unsigned lanes,
                 bool masked)
{
  ir_node *loop = view->loop;
  widener w
      = widener_for (view, ir_before (view->nest->fn, loop), lanes, first);
  w.independent = true;
  if (masked)
    w.mask = lanes_before (&w.b, first, ir_upper (loop), lanes);
  if (masked && ir_lower (loop) != first)
    w.mask = ir_binary (
        &w.b, IR_AND, w.mask,
        ir_not (&w.b, lanes_before (&w.b, first, ir_lower (loop), lanes)));
  w.strip_mask = w.mask;
  if (masked)
    w.is_full
        = ir_binary_imm (&w.b, IR_EQ, emit_trip_count (&w.b, loop), lanes);
  widen_block (&w, ir_body (loop));
  ir_remove (loop);
}
