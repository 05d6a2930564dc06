/* Mapping a region's loops to a CPU's threads and vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/cpu/pipeline.h"

#include "loop/guard/checked-loads.h"
#include "loop/guard/locals.h"
#include "loop/optimise.h"
#include "map/cpu/plan.h"
#include "scalar/opt.h"

/* clang-format off */
static const davit_step normalise[] = {
  DAVIT_STEP_UNROLL_ROTATION,
  DAVIT_STEP_WINDOWS,
  DAVIT_STEP_HOIST_INDICES,
  DAVIT_STEP_UNFLATTEN,
  DAVIT_STEP_NONE,
};

static const davit_step guard[] = {
  DAVIT_STEP_WRAP_GUARDS,
  DAVIT_STEP_CHECKED_LOADS,
  DAVIT_STEP_OVERLAP_GUARDS,
  DAVIT_STEP_NONE,
};

static const davit_step transform[] = {
  DAVIT_STEP_NARROW_GUARDS,
  DAVIT_STEP_ASSERTIONS,
  DAVIT_STEP_INTEGER_SUMS,
  DAVIT_STEP_MASKS,
  DAVIT_STEP_STRIDES,
  DAVIT_STEP_REDUNDANT_ACCESSES,
  DAVIT_STEP_REMATERIALISE,
  DAVIT_STEP_ARGMAX,
  DAVIT_STEP_PRIVATISE,
  DAVIT_STEP_UNROLL_PHASES,
  DAVIT_STEP_TRIANGLES,
  DAVIT_STEP_SPLIT,
  DAVIT_STEP_SEPARATE,
  DAVIT_STEP_DISTRIBUTE,
  DAVIT_STEP_SCATTER_TO_GATHER,
  DAVIT_STEP_INTERCHANGE,
  DAVIT_STEP_FUSE,
  DAVIT_STEP_SCALAR_REPLACE,
  DAVIT_STEP_NANS,
  DAVIT_STEP_FORWARD_STORES,
  DAVIT_STEP_EXTREMES,
  DAVIT_STEP_DEFER_STORES,
  DAVIT_STEP_FIX_DEPENDENCES,
  DAVIT_STEP_BORDERS,
  DAVIT_STEP_NONE,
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
  gains total = optimise_nests (job, &cpu_pipeline);
  report_gains (job, &total);
}

const loop_pipeline cpu_pipeline
    = { &cpu_device, normalise, guard, transform, map_nest, map_region };
