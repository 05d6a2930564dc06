/* Choosing a stencil's tiles, and how many steps their halos allow.
   SPDX-License-Identifier: GPL-3.0-or-later

   A patch is as large as the registers allow.  More steps in a round save
   memory traffic, but widen the halos, whose work is done twice.  */

#include "map/gpu/halo.h"

#include "analysis/work.h"
#include "loop/analysis/estimate.h"
#include "map/gpu/access.h"
#include "map/gpu/parallel.h"
#include "target/gpu.h"

enum
{
  /* With the rest of its registers, two blocks fit on a processor.  */
  PATCH_BYTES = 288,
  /* Of a tile's side, in hundredths.  */
  HALO_SHARE = 25,
  MOST_SWEEPS = 64,
  LARGEST_STEP = 2400, /* Operations for a whole patch.  */
  /* Those that take as long as an element's trip to memory, once the halos
     have nearly doubled them.  */
  OPERATIONS_FOR_A_TRIP = 16,
  FEWEST_POINTS = 8,
  FEWEST_SWEEPS = 3
};

static bool
try_steps (round_plan *plan, unsigned steps)
{
  round_plan longer = *plan;
  longer.steps = steps;
  for (unsigned axis = 0; axis < AXES; axis++)
    {
      unsigned *halo = longer.halo[axis];
      for (unsigned end = 0; end < 2; end++)
        halo[end] = reach_of_steps (&plan->stencil, steps, axis, end);
      if (100 * (halo[0] + halo[1]) > HALO_SHARE * tile_side (plan, axis))
        return false;
    }
  *plan = longer;
  return true;
}

/* The operations of one point of one step, but for its addresses.  */
static int64_t
weigh_step (const stencil *s)
{
  int64_t total = 0;
  VEC_FOR_EACH (p, s->passes)
    {
      node_set data = { .arena = s->nest->arena };
      IR_FOR_EACH_NESTED (node, ir_body (s->loop))
        if (node->op == IR_LOAD)
          set_add (&data, node);
      spread_taint (&data, ir_body (s->loop));
      IR_FOR_EACH_NESTED (node, ir_body (s->loop))
        if (set_has (&(*p)->slice, node) && set_has (&data, node)
            && node->op != IR_PTRADD)
          total += work_of (node);
    }
  return total;
}

/* Whether plain sweeps would wait for memory, with WEIGHT from weigh_step.  */
static bool
is_light (const stencil *s, int64_t weight)
{
  int64_t trips = 0;
  VEC_FOR_EACH (p, s->passes)
    {
      uint64_t fields[2] = { 0, 0 };
      VEC_FOR_EACH (t, (*p)->taps)
        fields[t->access->writes] |= UINT64_C (1) << t->field % 64;
      weight -= (*p)->taps.count;
      if (is_sweep (s, *p))
        trips += __builtin_popcountll (fields[0])
                 + __builtin_popcountll (fields[1]);
    }
  /* In one dimension the halos are slight.  */
  return weight <= trips * OPERATIONS_FOR_A_TRIP * (s->has_rows ? 1 : 2);
}

static bool
choose_patch (round_plan *plan)
{
  const stencil *s = &plan->stencil;
  unsigned bytes = 0;
  VEC_FOR_EACH (f, s->fields)
    bytes += ir_bytes (f->type) < 4 ? 4 : ir_bytes (f->type);
  int64_t weight = weigh_step (s);
  unsigned points = MOST_POINTS;
  while (points * bytes > PATCH_BYTES || points * weight > LARGEST_STEP)
    points -= 2;
  /* Two columns keep a warp's accesses close together.  */
  plan->size[ACROSS] = s->has_rows ? 2 : points < 16 ? points : 16;
  plan->size[DOWN] = s->has_rows ? points / 2 : 1;
  return points >= FEWEST_POINTS && is_light (s, weight)
         && exchanged_bytes (s, plan->size) <= GPU_SHARED_BYTES;
}

static bool
choose_shape (round_plan *plan)
{
  const stencil *s = &plan->stencil;
  unsigned sweeps = 0;
  VEC_FOR_EACH (p, s->passes)
    sweeps += is_sweep (s, *p);
  if (!sweeps || !choose_patch (plan))
    return false;
  while ((plan->steps + 1) * sweeps <= MOST_SWEEPS
         && try_steps (plan, plan->steps + 1))
    continue;
  return plan->steps * sweeps >= FEWEST_SWEEPS
         && most_trips (s->nest, s->loop) > 2;
}

/* The corners of a field's box may lie past what the loops reach.  */
static bool
cover_box (buffer_set *set, bounder *bd, const field *f)
{
  algebra *al = bd->algebra;
  const interval *rows = &f->reached.along[DOWN],
                 *columns = &f->reached.along[ACROSS];
  const poly *ends[] = { rows->lower, poly_shift (al, rows->upper, -1) };
  interval bytes = { 0 };
  for (unsigned i = 0; i < 2; i++)
    {
      const poly *start = poly_multiply (al, f->pitch, ends[i]);
      interval row = {
        poly_add (al, start, poly_scale (al, columns->lower, f->model->bytes)),
        poly_add (al, start, poly_scale (al, columns->upper, f->model->bytes))
      };
      if (!row.lower || !row.upper)
        return false;
      widen_interval (bd, &bytes, row);
      if (!bytes.lower || !bytes.upper)
        return false;
    }
  allow_loads (set, f->model, bytes);
  return true;
}

/* Whether threads can run the steps, with the fields in their registers.  */
static bool
suits_threads (const stencil *s)
{
  IR_FOR_EACH_NESTED (node, ir_body (s->loop))
    if (node->op == IR_LOCAL || gpu_obstacle (node)
        || (ir_is_load_or_store (node)
            && (node->flags & IR_UNALIGNED
                || (node->op == IR_STORE
                    && !fits_in_vectors (ir_access_type (node))))))
      return false;
  return true;
}

static round_plan *
plan_loop (buffer_set *set, ir_node *loop)
{
  nest *n = set->nest;
  round_plan *plan = ARENA_NEW (n->arena, round_plan);
  stencil *s = &plan->stencil;
  if (!find_stencil (n, loop, s) || !suits_threads (s) || !find_taps (s)
      || !choose_shape (plan))
    return NULL;
  bounder bd = nest_bounder (n);
  VEC_FOR_EACH (f, s->fields)
    if (!cover_box (set, &bd, f))
      return NULL;
  nest_require (n, both (&bd.b, bd.valid, s->is_valid),
                DAVIT_REASON_UNBOUNDED_ACCESS, loop->location);
  return plan;
}

static void
plan_in (buffer_set *set, const ir_block *block, round_plans *plans)
{
  nest *n = set->nest;
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (!is_parallel (n, *loop) && holds_parallel_loop (n, *loop))
      {
        round_plan *plan = plan_loop (set, *loop);
        if (plan)
          VEC_PUSH (n->arena, *plans, plan);
        else
          plan_in (set, ir_body (*loop), plans);
      }
}

round_plans
plan_rounds (buffer_set *set)
{
  round_plans plans = { 0 };
  if (jit_enabled (set->nest->job, DAVIT_STEP_TIME_TILE))
    plan_in (set, nest_body (set->nest), &plans);
  return plans;
}
