/* Finding the nests of a region, and optimising each under its guards.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each outermost loop is tried as a nest.  If it cannot be guarded, or nothing
   in it gains, the loops inside it are tried instead.  There the outer loop's
   values are invariants, so a `while' around a sweep, say, costs only one more
   guard for each turn.  */

#include "jit/nest/optimise.h"

#include "jit/nest/dependence.h"
#include "jit/nest/fuse.h"
#include "jit/nest/guards.h"
#include "jit/nest/locals.h"
#include "jit/nest/plan.h"
#include "jit/nest/restructure.h"
#include "jit/nest/sift.h"
#include "jit/nest/stage.h"
#include "jit/nest/vet.h"
#include "jit/passes.h"
#include "opt/narrow.h"
#include "opt/opt.h"

enum
{
  /* The analysis asks about every pair.  */
  MAX_ACCESSES = 400
};

/* Where a loop stands.  */
typedef struct surroundings
{
  jit_job *job;
  nest_mapper *map;
  gains *gains;
  bool in_parallel;
} surroundings;

/* One way to try a nest.  */
typedef struct attempt
{
  splitting splitting;
  bool unguarded;
  bool must_fuse;
  bool vets;
} attempt;

static void optimise_loop (const surroundings *, ir_node *loop);
static void optimise_block (const surroundings *, const ir_block *);

static void
dump_nest (const nest *n, const char *step)
{
  jit_dump (n->job, arena_printf (n->arena, "nest at line %u: %s",
                                  n->stage->location.line, step));
}

static void
restructure (nest *n)
{
  static const struct
  {
    const char *name;
    void (*run) (nest *);
  } steps[] = { { "narrow", guard_narrow_indices },
                { "assertions", check_assertions_ahead },
                { "whole", sum_whole_numbers },
                { "masks", bound_by_masks },
                { "strides", step_by_remainders },
                { "repeats", drop_repeated_accesses },
                { "memories", recompute_memories },
                { "choices", carry_chosen_keys },
                { "privatise", privatise_scratch },
                { "time", unroll_phases },
                { "refold", refold_flat_sweeps },
                { "triangles", block_triangles },
                { "split", split_at_pivots },
                { "separate", separate_contractions },
                { "distribute", distribute_loops },
                { "gather", gather_scattered_sums },
                { "interchange", interchange_loops },
                { "fuse", fuse_loops },
                { "registers", promote_to_registers },
                { "nans", defer_nan_tests },
                { "scans", forward_stores },
                { "extremes", free_float_extremes },
                { NULL, defer_stores },
                { NULL, judge_all },
                { "borders", split_borders } };
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
    if (!steps[i].name || jit_enabled (n->job, steps[i].name))
      {
        steps[i].run (n);
        if (steps[i].name)
          dump_nest (n, steps[i].name);
      }
}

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

static obstacle
map_to_cpu (nest *n)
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
  if (!n->gains.plan)
    return n->gains.serial.reason
               ? n->gains.serial
               : (obstacle){ DAVIT_REASON_NO_GAIN, n->stage->location };
  opt_simplify (n->fn, nest_body (n));
  if (n->failure)
    stop_at_failure (n);
  place_locals (n);
  return n->hopeless;
}

/* Returns what stops the copy from being worth keeping.  */
static obstacle
optimise_copy (nest *n, attempt how, nest_mapper *map)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  bool counts = false;
  VEC_FOR_EACH (loop, loops)
    counts |= is_counted (*loop) || is_search (n, *loop);
  if (!counts)
    return (obstacle){ loops.count ? DAVIT_REASON_UNCOUNTED
                                   : DAVIT_REASON_NO_GAIN,
                       n->stage->location };

  if (n->accesses.count > MAX_ACCESSES)
    return (obstacle){ DAVIT_REASON_TOO_COMPLEX, n->stage->location };

  guard_against_wrapping (n);
  if (how.vets && !vet_unbounded_loads (n))
    return (obstacle){ DAVIT_REASON_UNBOUNDED_ACCESS, n->stage->location };
  obstacle problem = { 0 };
  if (!how.unguarded)
    problem = guard_against_overlap (n, how.splitting);
  dump_nest (n, "guards");
  if (problem.reason || n->hopeless.reason)
    return problem.reason ? problem : n->hopeless;
  n->gains.index_bits = opt_index_bits (nest_body (n));
  restructure (n);
  if (how.must_fuse && !n->has_fused)
    return (obstacle){ DAVIT_REASON_NO_GAIN, n->stage->location };

  return n->hopeless.reason ? n->hopeless : map (n);
}

static void
add_gains (const surroundings *where, const nest *n)
{
  gains *total = where->gains;
  total->threads |= n->gains.threads;
  if (n->gains.index_bits > total->index_bits)
    total->index_bits = n->gains.index_bits;
  total->lanes = n->gains.lanes > total->lanes ? n->gains.lanes : total->lanes;
  total->plan = total->plan ? arena_printf (n->arena, "%s; %s", total->plan,
                                            n->gains.plan)
                            : n->gains.plan;
  if (!total->serial.reason)
    total->serial = n->gains.serial;
}

/* An inspector gains like any nest, but that is not for the report.  Under the
   author's word alone, the inner loops still need guards of their own.  */
static void
optimise_leftovers (const surroundings *where, nest *n)
{
  gains ignored = { 0 };
  surroundings inspection
      = { where->job, where->map, &ignored, where->in_parallel };
  VEC_FOR_EACH (inspector, n->inspectors)
    optimise_block (&inspection, (*inspector)->blocks[0]);

  surroundings on_worker = { where->job, where->map, where->gains, true };
  ir_nodes untouched = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (ir_map_get (&n->untouched, node))
      VEC_PUSH (n->arena, untouched, node);
  VEC_FOR_EACH (loop, untouched)
    optimise_loop (&on_worker, *loop);
}

/* Sets *CAN_SPLIT if SPLIT_ALL would make a difference.  */
static obstacle
try_nest (const surroundings *where, ir_node *loop, attempt how,
          bool *can_split)
{
  nest n = start_nest (where->job, how.unguarded);
  n.in_parallel = where->in_parallel;
  ir_node *wrapper = open_stage (&n, loop);
  *can_split = would_split (&n, SPLIT_ALL);
  obstacle problem = optimise_copy (&n, how, where->map);
  dependence_release (&n);
  if (problem.reason)
    {
      ir_remove (wrapper);
      return problem;
    }
  close_stage (&n, wrapper, loop);
  add_gains (where, &n);
  optimise_leftovers (where, &n);
  return problem;
}

static bool
can_vet (const surroundings *where)
{
  return !where->in_parallel && !jit_is_for_gpu (where->job)
         && jit_enabled (where->job, "vet");
}

/* Tries LOOP with vetted loads, strip by strip if it can be cut.  */
static bool
try_vetting (const surroundings *where, ir_node *loop)
{
  attempt how = { SPLIT_DISTANT, .vets = true };
  bool can_split;
  /* Its count may yet be found, inside the nest.  */
  if (!is_counted (loop))
    return !try_nest (where, loop, how, &can_split).reason;
  ir_function *fn = where->job->fn;
  ir_builder b = ir_before (fn, loop);
  ir_node *copy = ir_clone (&b, loop, &(ir_map){ .arena = fn->arena });
  ir_node *strips = strip_mine_for_logs (fn, copy);
  if (try_nest (where, copy, how, &can_split).reason)
    {
      ir_remove (strips);
      return false;
    }
  for (unsigned i = 0; i < loop->results.count; i++)
    ir_replace (loop->results.items[i], strips->results.items[i]);
  ir_remove (loop);
  return true;
}

static void
optimise_loop (const surroundings *where, ir_node *loop)
{
  bool can_split,
      has_inner = loops_in (where->job->fn->arena, ir_body (loop)).count;
  bool is_trusted = loop->flags & IR_INDEPENDENT
                    && where->job->signature.flags & DAVIT_SIGNATURE_VOUCHED;
  obstacle problem = try_nest (
      where, loop, (attempt){ SPLIT_DISTANT, .unguarded = is_trusted },
      &can_split);
  if (problem.reason == DAVIT_REASON_OVERLAP && can_split)
    problem = try_nest (where, loop, (attempt){ .splitting = SPLIT_NONE },
                        &can_split);
  if (problem.reason && loop->flags & IR_INDEPENDENT
      && !try_nest (where, loop, (attempt){ .unguarded = true }, &can_split)
              .reason)
    return;
  if (problem.reason == DAVIT_REASON_DEPENDENCE && can_split && !has_inner
      && !try_nest (where, loop, (attempt){ .splitting = SPLIT_ALL },
                    &can_split)
              .reason)
    return;
  if (problem.reason == DAVIT_REASON_UNBOUNDED_ACCESS && can_vet (where)
      && try_vetting (where, loop))
    return;
  if (!problem.reason)
    return;
  if (!where->gains->serial.reason)
    where->gains->serial = problem;
  optimise_block (where, ir_body (loop));
}

static bool
optimise_together (const surroundings *where, ir_node *const *loops,
                   unsigned count)
{
  if (count < 2 || !jit_enabled (where->job, "fuse"))
    return false;
  bool can_split;
  ir_node *bundle = bundle_loops (where->job->fn, loops, count);
  if (try_nest (where, bundle, (attempt){ SPLIT_DISTANT, .must_fuse = true },
                &can_split)
          .reason)
    {
      drop_bundle (bundle, loops, count);
      return false;
    }
  for (unsigned i = 0; i < count; i++)
    ir_remove (loops[i]);
  return true;
}

static void
optimise_block (const surroundings *where, const ir_block *block)
{
  ir_nodes loops = loops_in (where->job->fn->arena, block);
  for (unsigned i = 0; i < loops.count; i++)
    {
      unsigned count = count_fusible (loops.items + i, loops.count - i);
      if (optimise_together (where, loops.items + i, count))
        i += count - 1;
      else
        optimise_loop (where, loops.items[i]);
    }
}

gains
optimise_nests (jit_job *job, nest_mapper *map)
{
  gains total = { .lanes = 1 };
  optimise_block (&(surroundings){ job, map, &total, false }, job->fn->body);
  return total;
}

void
report_gains (jit_job *job, const gains *total)
{
  jit_outcome *outcome = &job->outcome;
  outcome->declined = !total->plan && jit_enabled (job, "decline");
  outcome->lanes = total->lanes;
  outcome->index_bits = total->index_bits;
  outcome->plan = total->plan;
  if (total->threads)
    return;
  outcome->reason
      = total->serial.reason ? total->serial.reason : DAVIT_REASON_NO_GAIN;
  outcome->reason_location = total->serial.location;
}

void
jit_optimise_nests (jit_job *job)
{
  if (jit_is_for_gpu (job))
    return;
  gains total = optimise_nests (job, map_to_cpu);
  report_gains (job, &total);
}
