/* Whether a loop's iterations can run side by side.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/loop-dependences.h"

#include <stdlib.h>

#include "loop/analysis/dependence.h"
#include "loop/analysis/perfect.h"
#include "loop/analysis/reduction.h"
#include "loop/analysis/stencil.h"
#include "loop/analysis/stride.h"
#include "loop/analysis/updates.h"

/* In step, an earlier iteration's access overtakes a later one's only if it
   comes later in the text.  */
static unsigned
lanes_in_step (nest *n, const ir_node *loop)
{
  unsigned lanes = MAX_LANES;
  VEC_FOR_EACH (source, n->accesses)
    for (memory_access **sink = n->accesses.items; sink < source; sink++)
      {
        if (!ir_is_inside ((*source)->node, loop)
            || !ir_is_inside ((*sink)->node, loop))
          continue;
        dependence_query how = carried_by (loop);
        how.distances[0].most = lanes - 1;
        if (!may_depend (n, *source, *sink, how))
          continue;
        unsigned fewer = 1;
        for (how.distances[0].most = 3;
             how.distances[0].most < lanes - 1
             && !may_depend (n, *source, *sink, how);
             how.distances[0].most = 2 * fewer - 1)
          fewer = (unsigned)how.distances[0].most + 1;
        lanes = fewer;
        if (lanes == 1)
          return lanes;
      }
  return lanes;
}

/* A bool for: no iteration's SOURCE meets the SINK of one of the next
   LANES − 1.  Null unless the two keep their distance.  */
static ir_node *
emit_keeps_clear (bounder *bd, nest *n, const memory_access *source,
                  const memory_access *sink, unsigned lanes)
{
  algebra *al = &n->algebra;
  const poly *lead = poly_subtract (al, source->offset, sink->offset);
  int64_t step;
  if (!lead || source->base != sink->base || source->bytes != sink->bytes
      || poly_varies (lead, bd->scope)
      || !poly_is_constant (stride_in (n, source, bd->scope), &step)
      || llabs (step) < source->bytes)
    return NULL;
  lead = poly_scale (al, lead, step > 0 ? 1 : -1);
  const poly *behind = poly_shift (al, poly_scale (al, lead, -1),
                                   llabs (step) - source->bytes);
  const poly *ahead = poly_shift (al, lead, -llabs (step) * lanes);
  if (!behind || !ahead)
    return NULL;
  ir_node *is_behind = bound_is_nonnegative (bd, behind);
  ir_node *is_ahead = bound_is_nonnegative (bd, ahead);
  if (ir_is_const (is_behind, 0))
    return is_ahead;
  return ir_binary (&bd->b, IR_OR, is_behind, is_ahead);
}

ir_node *
emit_in_step_test (nest *n, ir_node *loop, unsigned lanes)
{
  if (!is_counted (loop) || loops_in (n->arena, ir_body (loop)).count)
    return NULL;
  bounder bd = bounder_for (&n->algebra, loop);
  ir_node *all = ir_bool (&bd.b, true);
  VEC_FOR_EACH (source, n->accesses)
    for (memory_access **sink = n->accesses.items; sink < source; sink++)
      if (ir_is_inside ((*source)->node, loop)
          && ir_is_inside ((*sink)->node, loop)
          && ((*source)->writes || (*sink)->writes)
          && may_share_memory (n, *source, *sink))
        {
          ir_node *clear = emit_keeps_clear (&bd, n, *source, *sink, lanes);
          if (!clear || ir_is_const (clear, 0))
            return NULL;
          all = both (&bd.b, all, clear);
        }
  return both (&bd.b, all, bd.valid);
}

static carried_dependences
examine (nest *n, const ir_node *loop)
{
  if (!is_counted (loop))
    return (carried_dependences){ { DAVIT_REASON_UNCOUNTED, loop->location },
                                  .lanes = 1 };
  carried_dependences v = { .lanes = MAX_LANES };
  if (loop->flags & IR_INDEPENDENT)
    return v;

  VEC_FOR_EACH (arr, n->arrays)
    {
      const memory_access *culprit
          = (*arr)->written ? find_dependence (n, *arr, carried_by (loop))
                            : NULL;
      histogram copy;
      if (culprit && is_histogram (n, loop, *arr, &copy))
        VEC_PUSH (n->arena, v.histograms, copy);
      else if (culprit)
        {
          v.obstacle
              = (obstacle){ DAVIT_REASON_DEPENDENCE, culprit->node->location };
          break;
        }
    }
  if (!is_independent (&v))
    v.lanes = loops_in (n->arena, ir_body (loop)).count
                  ? 1
                  : lanes_in_step (n, loop);
  if (!is_independent (&v) && !loops_in (n->arena, ir_body (loop)).count
      && v.lanes == 1)
    v.tangled = find_tangled_bases (n, loop);
  return v;
}

const carried_dependences *
loop_dependences (nest *n, const ir_node *loop)
{
  static const carried_dependences unknown
      = { { DAVIT_REASON_NO_GAIN, { 0 } }, .lanes = 1, .skew = -1 };
  carried_dependences *v = ir_map_get (&n->dependences, loop);
  if (v || n->dependences_fixed)
    return v ? v : &unknown;
  v = ARENA_NEW (n->arena, carried_dependences);
  *v = examine (n, loop);
  ir_map_put (&n->dependences, loop, v);
  return v;
}

void
declare_independent (nest *n, const ir_node *loop)
{
  carried_dependences *v = ARENA_NEW (n->arena, carried_dependences);
  *v = (carried_dependences){ .lanes = MAX_LANES, .skew = -1 };
  ir_map_put (&n->dependences, loop, v);
}

obstacle
carried_obstacle (nest *n, const ir_node *loop)
{
  carry_list carried = classify_carried (n->fn, loop);
  obstacle worst = { 0 };
  for (unsigned i = 0; i < carried.count; i++)
    {
      davit_reason reason = carry_obstacle (&carried.items[i]);
      ir_location update = (*ir_next (loop, i))->location;
      if (reason && worst.reason != DAVIT_REASON_RECURRENCE)
        worst = (obstacle){ reason, update.line ? update : loop->location };
    }
  return worst;
}

obstacle
thread_obstacle (nest *n, const ir_node *loop)
{
  obstacle in_memory = loop_dependences (n, loop)->obstacle;
  return in_memory.reason ? in_memory : carried_obstacle (n, loop);
}

bool
is_freely_parallel (nest *n, const ir_node *loop)
{
  return !loop->results.count && is_independent (loop_dependences (n, loop));
}

/* Adds to the dependences of a serial LOOP what can be done with the one in
 * it. */
static void
examine_pair (nest *n, const ir_node *loop, carried_dependences *v)
{
  ir_node *inner = v->obstacle.reason ? perfect_inner (n, loop) : NULL;
  v->skew = -1;
  if (!inner || ir_is_inside (ir_lower (inner), loop)
      || ir_is_inside (ir_upper (inner), loop))
    return;
  if (is_parallel_throughout (n, loop, inner))
    v->parallel_inner = inner;
  else if (loop_dependences (n, inner)->obstacle.reason
           && !loops_in (n->arena, ir_body (inner)).count
           && jit_enabled (n->job, DAVIT_STEP_WAVEFRONT))
    v->skew = find_skew (n, loop, inner);
}

static const stencil *
stencil_by_rows (nest *n, ir_node *loop)
{
  stencil *s = ARENA_NEW (n->arena, stencil);
  return find_stencil (n, loop, s) && most_trips (n, loop) >= FEWEST_STEPS
                 && find_row_reach (s)
             ? s
             : NULL;
}

static void
fix_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      carried_dependences *v
          = (carried_dependences *)loop_dependences (n, *loop);
      examine_pair (n, *loop, v);
      if (v->obstacle.reason && !v->parallel_inner
          && jit_enabled (n->job, DAVIT_STEP_TIME_TILE))
        v->stencil = stencil_by_rows (n, *loop);
      fix_in (n, ir_body (*loop));
    }
}

void
fix_dependences (nest *n)
{
  fix_in (n, nest_body (n));
  n->dependences_fixed = true;
}
