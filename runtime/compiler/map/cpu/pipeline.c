/* Mapping a region's loops to a CPU's threads and vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/cpu/pipeline.h"

#include "loop/analysis/delinearise.h"
#include "loop/guard/checked-loads.h"
#include "loop/guard/locals.h"
#include "loop/optimise.h"
#include "map/cpu/borders.h"
#include "map/cpu/depth.h"
#include "map/cpu/plan.h"
#include "map/cpu/ration.h"
#include "map/cpu/separable.h"
#include "scalar/opt.h"

/* Guards cost a CPU little, so each stage may as well have its own.  */
static void
leave_to_inner_nests (nest *n)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  if (loops.count > 1 && has_reshaped_array (n))
    give_up_for_no_gain (n);
  else if (loops.count == 1
           && (has_reshaped_array (n) || sets_a_stride (n, loops.items[0])))
    n->hopeless = thread_obstacle (n, loops.items[0]);
}

static const loop_step inner_nests
    = { DAVIT_STEP_INNER_NESTS, .run = leave_to_inner_nests };
static const loop_step block_sums
    = { DAVIT_STEP_BLOCK_SUMS, .run = block_deep_sums };
static const loop_step borders = { DAVIT_STEP_BORDERS, .run = split_borders };
static const loop_step runs = { DAVIT_STEP_RUNS, .run = split_runs };
static const loop_step separable
    = { DAVIT_STEP_SEPARABLE, .run = separate_filters };

/* clang-format off */
static step_list normalise = {
  SHARED_STEP (TEMPORARIES),
  SHARED_STEP (UNROLL_ROTATION),
  SHARED_STEP (COUNT_AHEAD),
  SHARED_STEP (WINDOWS),
  SHARED_STEP (HOIST_INDICES),
  SHARED_STEP (ODOMETERS),
  SHARED_STEP (UNFLATTEN),
  NULL,
};

static step_list guard = {
  SHARED_STEP (WRAP_GUARDS),
  SHARED_STEP (CHECKED_LOADS),
  SHARED_STEP (OVERLAP_GUARDS),
  NULL,
};

static step_list transform = {
  SHARED_STEP (NARROW_GUARDS),
  SHARED_STEP (ASSERTIONS),
  SHARED_STEP (INTEGER_SUMS),
  SHARED_STEP (MASKS),
  SHARED_STEP (STRIDES),
  SHARED_STEP (REDUNDANT_ACCESSES),
  SHARED_STEP (REROLL),
  SHARED_STEP (REMATERIALISE),
  SHARED_STEP (TABULATE),
  SHARED_STEP (ARGMAX),
  SHARED_STEP (PRIVATISE),
  &inner_nests,
  SHARED_STEP (UNROLL_PHASES),
  SHARED_STEP (TRIANGLES),
  SHARED_STEP (SPLIT),
  SHARED_STEP (SEPARATE),
  SHARED_STEP (STEER),
  SHARED_STEP (RISING_PARTS),
  SHARED_STEP (SINK_SUMS),
  SHARED_STEP (DISTRIBUTE),
  SHARED_STEP (SCATTER_TO_GATHER),
  SHARED_STEP (INTERCHANGE),
  SHARED_STEP (FUSE),
  SHARED_STEP (COLLAPSE),
  SHARED_STEP (WORDS),
  SHARED_STEP (SCALAR_REPLACE),
  SHARED_STEP (NANS),
  SHARED_STEP (FORWARD_STORES),
  SHARED_STEP (EXTREMES),
  &block_sums,
  SHARED_STEP (DEFER_STORES),
  SHARED_STEP (FIX_DEPENDENCES),
  &borders,
  &runs,
  &separable,
  NULL,
};
/* clang-format on */

/* Whether PLAN leaves its loop, and all inside it, as they are.  */
static bool
is_idle (const loop_plan *plan)
{
  bool idle = !plan->threads && !plan->striped && !plan->columns
              && !plan->diagonal && !plan->time_tiles
              && plan->vector.lanes == 1;
  VEC_FOR_EACH (inner, plan->inner)
    idle = idle && is_idle (*inner);
  return idle;
}

/* Notes the outermost such loops inside the one that PLAN is for.  */
static void
note_untouched (nest *n, const loop_plan *plan)
{
  VEC_FOR_EACH (inner, plan->inner)
    if (is_idle (*inner) && !((*inner)->loop->flags & IR_INDEPENDENT))
      ir_map_put (&n->untouched, (*inner)->loop, *inner);
    else
      note_untouched (n, *inner);
}

static void
map_nest (nest *n)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  VEC (loop_plan *) plans = { 0 };
  bool gets_threads = false;
  VEC_FOR_EACH (loop, loops)
    {
      loop_plan *plan = plan_loop (n, *loop);
      VEC_PUSH (n->arena, plans, plan);
      if (n->unguarded)
        note_untouched (n, plan);
      gets_threads |= is_shared_out (n, plan);
    }
  /* An inspection is better left to the inner loops that gain from it.  */
  if (!n->inspects || gets_threads)
    VEC_FOR_EACH (plan, plans)
      apply_plan (n, *plan);
  if (!log_has_gain (&n->gains.log))
    {
      give_up_for_no_gain (n);
      return;
    }
  opt_simplify (n->fn, nest_body (n));
  if (n->failure)
    stop_at_failure (n);
  place_locals (n);
}

static void
map_region (jit_job *job)
{
  ration_code (job);
  gains total = optimise_nests (job, &cpu_pipeline);
  report_gains (job, &total);
}

static const loop_step map = { DAVIT_STEP_MAP, .run = map_nest };

const loop_pipeline cpu_pipeline
    = { &cpu_device, normalise, guard, transform, &map, map_region };
