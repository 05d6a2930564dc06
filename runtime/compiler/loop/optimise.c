/* Finding the nests of a region, and optimising each under its guards.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each outermost loop is tried as a nest.  If it cannot be guarded, or nothing
   in it gains, the loops inside it are tried instead.  There the outer loop's
   values are invariants, so a `while' around a sweep, say, costs only one more
   guard for each turn.

   A guard that fails at run time costs its whole nest.  The variant that is
   asked for then has levels: in the slow path of each nest, the loops inside
   are tried in the same way.  */

#include "loop/optimise.h"

#include "loop/analysis/dependence.h"
#include "loop/guard/checked-loads.h"
#include "loop/guard/guards.h"
#include "loop/guard/versioning.h"
#include "loop/transform/fuse.h"
#include "scalar/narrow.h"

enum
{
  FAR_LARGER = 8
};

/* Where a loop stands.  */
typedef struct surroundings
{
  jit_job *job;
  const loop_pipeline *pipeline;
  gains *gains;
  bool in_parallel;
} surroundings;

/* One way to try a nest.  */
typedef struct attempt
{
  splitting splitting;
  bool unguarded;
  bool must_fuse;
  bool checks_loads;
} attempt;

static void optimise_loop (const surroundings *, ir_node *loop);
static void optimise_block (const surroundings *, const ir_block *);

/* Returns what stops the copy from being worth keeping.  */
static obstacle
optimise_copy (nest *n, const loop_pipeline *pipeline, bool must_fuse)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  bool counts = false;
  VEC_FOR_EACH (loop, loops)
    counts |= is_counted (*loop) || is_search (n, *loop);
  if (!counts)
    return (obstacle){ loops.count ? DAVIT_REASON_UNCOUNTED
                                   : DAVIT_REASON_NO_GAIN,
                       n->version->location };

  if (n->accesses.count > MAX_ACCESSES)
    return (obstacle){ DAVIT_REASON_TOO_COMPLEX, n->version->location };

  run_steps (n, pipeline->guard);
  n->gains.index_bits = opt_index_bits (nest_body (n));
  run_steps (n, pipeline->transform);
  if (must_fuse && !nest_has_record (n, DAVIT_STEP_FUSE))
    return (obstacle){ DAVIT_REASON_NO_GAIN, n->version->location };
  run_step (n, pipeline->map);
  return n->hopeless;
}

void
give_up_for_no_gain (nest *n)
{
  n->hopeless = n->gains.serial.reason
                    ? n->gains.serial
                    : (obstacle){ DAVIT_REASON_NO_GAIN, n->version->location };
}

void
note_serial (arena *memory, gains *total, const ir_node *loop, obstacle why)
{
  if (!total->serial.reason)
    total->serial = why;
  VEC_PUSH (memory, total->findings,
            (finding){ loop->location, why.reason, why.location, NULL });
}

static void
add_gains (arena *memory, gains *total, const gains *more)
{
  VEC_FOR_EACH (found, more->findings)
    VEC_PUSH (memory, total->findings, *found);
  total->threads |= more->threads;
  total->has_levels |= more->has_levels;
  if (more->index_bits > total->index_bits)
    total->index_bits = more->index_bits;
  total->lanes = more->lanes > total->lanes ? more->lanes : total->lanes;
  VEC_FOR_EACH (record, more->log)
    VEC_PUSH (memory, total->log, *record);
  if (!total->serial.reason)
    total->serial = more->serial;
}

static bool
is_guarded_against_overlap (const nest *n)
{
  VEC_FOR_EACH (guard, n->guards)
    if (davit_reason_is_overlap ((davit_reason)(*guard)->imm))
      return true;
  return false;
}

/* The names of N's arrays that are WRITTEN, or of the others.  */
static const char *
array_names (const nest *n, bool written)
{
  const char *names = "";
  VEC_FOR_EACH (arr, n->arrays)
    {
      const char *name = (*arr)->accesses.count
                             ? (*arr)->accesses.items[0]->node->name
                             : NULL;
      if (name && (*arr)->written == written && (*arr)->kind != ARRAY_LOCAL)
        names = arena_printf (n->arena, "%s%s%s", names, *names ? ", " : "",
                              name);
    }
  return names;
}

static void
note_comparison (nest *n, const ir_node *loop)
{
  const char *read = array_names (n, false);
  VEC_PUSH (n->arena, n->gains.findings,
            (finding){ loop->location,
                       .compared = arena_printf (
                           n->arena, "writes %s%s%s", array_names (n, true),
                           *read ? " and reads " : "", read) });
}

/* Optimises the loops inside LOOP, which is to be the slow path of N.  */
static void
add_levels (const surroundings *where, nest *n, const ir_node *loop)
{
  gains inside = { 0 };
  surroundings slow_path = *where;
  slow_path.gains = &inside;
  ir_nodes loops = loops_in (n->arena, ir_body (loop));
  VEC_FOR_EACH (inner, loops)
    optimise_loop (&slow_path, *inner);
  inside.has_levels = log_has_gain (&inside.log);
  if (inside.has_levels)
    add_gains (n->arena, &n->gains, &inside);
}

/* An inspector gains like any nest, but that is not for the report.  Under the
   author's word alone, the inner loops still need guards of their own.  */
static void
optimise_leftovers (const surroundings *where, nest *n)
{
  gains ignored = { 0 };
  surroundings inspection
      = { where->job, where->pipeline, &ignored, where->in_parallel };
  VEC_FOR_EACH (inspector, n->inspectors)
    optimise_block (&inspection, (*inspector)->blocks[0]);

  surroundings on_worker = { where->job, where->pipeline, where->gains, true };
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
  nest n = start_nest (where->job, where->pipeline->device, how.unguarded);
  n.splitting = how.splitting;
  n.checks_loads = how.checks_loads;
  n.in_parallel = where->in_parallel;
  ir_node *wrapper = open_version (&n, loop);
  run_steps (&n, where->pipeline->normalise);
  *can_split = would_split (&n, SPLIT_ALL);
  obstacle problem = optimise_copy (&n, where->pipeline, how.must_fuse);
  dependence_release (&n);
  if (problem.reason)
    {
      ir_remove (wrapper);
      return problem;
    }
  if (is_guarded_against_overlap (&n))
    note_comparison (&n, loop);
  if (where->job->signature.flags & DAVIT_SIGNATURE_LEVELS
      && is_guarded_against_overlap (&n))
    add_levels (where, &n, loop);
  close_version (&n, wrapper, loop);
  add_gains (n.arena, where->gains, &n.gains);
  optimise_leftovers (where, &n);
  return problem;
}

static bool
can_check_loads (const surroundings *where, const ir_node *loop)
{
  /* What a call has done cannot wait in a log.  */
  return !where->in_parallel
         && !ir_has_flags_inside (ir_body (loop), IR_LIBC | IR_BOUNDED)
         && find_step (where->pipeline, DAVIT_STEP_CHECKED_LOADS)
         && jit_enabled (where->job, DAVIT_STEP_CHECKED_LOADS);
}

/* Tries LOOP with checked loads, strip by strip if it can be cut.  */
static bool
try_checking_loads (const surroundings *where, ir_node *loop)
{
  attempt how = { SPLIT_DISTANT, .checks_loads = true };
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

/* Whether each innermost loop of LOOP is rare.  */
static bool
is_cold (arena *memory, const ir_node *loop)
{
  ir_nodes inner = loops_in (memory, ir_body (loop));
  VEC_FOR_EACH (each, inner)
    if (!is_cold (memory, *each))
      return false;
  return inner.count || loop->flags & IR_RARE;
}

/* Whether LOOP only copies or fills memory, in some iterations of a far larger
   loop.  The original mostly has libc do that, which is as fast.  */
static bool
is_occasional_copy (const ir_node *loop)
{
  const ir_node *outer = ir_loop_around (loop), *load = NULL, *store = NULL;
  if (!outer || ir_parent (loop) == outer || loop->results.count
      || node_count (outer) < FAR_LARGER * node_count (loop))
    return false;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op == IR_LOAD && !load)
      load = node;
    else if (node->op == IR_STORE && !store)
      store = node;
    else if (!ir_can_speculate (node) && node->op != IR_YIELD)
      return false;
  return store
         && (load ? ir_operand (store, 1) == load
                  : !ir_is_inside (ir_operand (store, 1), loop));
}

static void
try_each_way (const surroundings *where, ir_node *loop)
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
  if (problem.reason == DAVIT_REASON_UNBOUNDED_ACCESS
      && can_check_loads (where, loop) && try_checking_loads (where, loop))
    return;
  if (!problem.reason)
    return;
  note_serial (where->job->fn->arena, where->gains, loop, problem);
  optimise_block (where, ir_body (loop));
}

static void
optimise_loop (const surroundings *where, ir_node *loop)
{
  if (is_cold (where->job->fn->arena, loop))
    return;
  step_log *log = &where->gains->log;
  unsigned earlier = log->count;
  bool is_incidental = is_occasional_copy (loop);
  try_each_way (where, loop);
  for (unsigned i = earlier; is_incidental && i < log->count; i++)
    log->items[i].is_gain = false;
}

static bool
optimise_together (const surroundings *where, ir_node *const *loops,
                   unsigned count)
{
  if (count < 2 || !jit_enabled (where->job, DAVIT_STEP_FUSE))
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
      unsigned count
          = count_fusible (where->job->fn, loops.items + i, loops.count - i);
      if (optimise_together (where, loops.items + i, count))
        i += count - 1;
      else
        optimise_loop (where, loops.items[i]);
    }
}

gains
optimise_nests (jit_job *job, const loop_pipeline *pipeline)
{
  gains total = { .lanes = 1 };
  optimise_block (&(surroundings){ job, pipeline, &total, false },
                  job->fn->body);
  return total;
}

void
report_gains (jit_job *job, const gains *total)
{
  jit_outcome *outcome = &job->outcome;
  outcome->declined
      = !log_has_gain (&total->log) && jit_enabled (job, DAVIT_STEP_DECLINE);
  outcome->findings = total->findings;
  outcome->lanes = total->lanes;
  outcome->index_bits = total->index_bits;
  VEC_FOR_EACH (record, total->log)
    VEC_PUSH (job->fn->arena, outcome->log, *record);
  /* It would be the variant whose guard has failed, over again.  */
  if (job->signature.flags & DAVIT_SIGNATURE_LEVELS && !total->has_levels)
    {
      *outcome = (jit_outcome){ .declined = true,
                                .reason = DAVIT_REASON_OVERLAP,
                                .findings = total->findings,
                                .lanes = 1 };
      return;
    }
  if (total->threads && !outcome->declined)
    return;
  outcome->reason
      = total->serial.reason ? total->serial.reason : DAVIT_REASON_NO_GAIN;
  outcome->reason_location = total->serial.location;
}
