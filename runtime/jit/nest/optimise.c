/* Finding the nests of a region, and optimising each under its guards.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each outermost loop is tried as a nest.  If it cannot be guarded, or nothing
   in it gains, the loops inside it are tried instead.  There the outer loop's
   values are invariants, so a `while' around a sweep, say, costs only one more
   guard for each turn.  */

#include "jit/nest/dependence.h"
#include "jit/nest/guards.h"
#include "jit/nest/locals.h"
#include "jit/nest/plan.h"
#include "jit/nest/restructure.h"
#include "jit/passes.h"
#include "jit/specialise.h"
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
  gains *gains;
  bool in_parallel;
} surroundings;

/* One way to try a nest.  */
typedef struct attempt
{
  splitting splitting;
  bool unguarded;
} attempt;

static void optimise_block (const surroundings *, const ir_block *);

/* Staging.  */

/* A peek that the frame has a hint for is that hint, about which the signature
   knows more.  */
static void
use_hints (nest *n)
{
  VEC_FOR_EACH (peek, n->peeks)
    {
      ir_builder b = ir_after (n->fn, *peek);
      ir_node *hint = (*peek)->flags & IR_HINTED ? specialised_slot (
                          n->job, &b, (unsigned)(*peek)->imm, (*peek)->type)
                                                 : NULL;
      if (!hint)
        continue;
      ir_replace (*peek, hint);
      b = ir_before (n->fn, n->stage);
      nest_require (n, ir_binary (&b, IR_EQ, *peek, hint),
                    DAVIT_REASON_SIGNATURE, b.location);
    }
}

static bool
has_while_loop (const nest *n)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_WHILE)
      return true;
  return false;
}

/* Starts a nest for a copy of LOOP.  All of it is inside the branch that it
   returns, so that it can be dropped at once.  */
static ir_node *
open_stage (nest *n, ir_node *loop, attempt how)
{
  ir_function *fn = n->fn;
  ir_builder b = ir_before (fn, loop);
  ir_node *wrapper = ir_if (&b, ir_bool (&b, true));
  b = ir_at_end (fn, wrapper->blocks[0]);
  n->stage = ir_if (&b, ir_bool (&b, true));
  b = ir_at_end (fn, nest_body (n));
  ir_map map = { .arena = n->arena };
  ir_node *copy = ir_clone (&b, loop, &map);
  VEC_FOR_EACH (result, copy->results)
    {
      ir_node *unknown = ir_undef (fn, (*result)->type);
      ir_merge (fn, wrapper, ir_merge (fn, n->stage, *result, unknown),
                unknown);
    }

  if (!how.unguarded)
    n->peeks = opt_peek_invariants (fn, copy);
  IR_FOR_EACH_NODE_SAFE (node, nest_body (n))
    if (node == copy)
      break;
    else
      ir_move_before (node, n->stage);
  use_hints (n);

  nest_prepare (n);
  if (jit_enabled (n->job, "time") && unroll_rotation (n))
    nest_prepare (n);
  if (normalise_windows (n, nest_body (n)))
    nest_prepare (n);
  if (has_while_loop (n) && hoist_index_loads (n))
    nest_prepare (n);
  if (jit_enabled (n->job, "narrow") && jit_enabled (n->job, "unflatten"))
    unflatten_loops (n);
  return wrapper;
}

/* Whether the region may have had an effect by the time that NODE runs.  */
static bool
may_follow_an_effect (const ir_node *node)
{
  for (const ir_node *earlier = node->prev; earlier; earlier = earlier->prev)
    if (ir_nested_traits (earlier) & IR_WRITES || earlier->op == IR_OUTPUT)
      return true;
  const ir_node *up = ir_parent (node);
  return up && (up->op != IR_IF || may_follow_an_effect (up));
}

/* Fills in the stage's slow path.  While nothing is written, the loops in the
   object are that path.  */
static void
close_stage (nest *n, ir_node *wrapper, ir_node *loop)
{
  ir_function *fn = n->fn;
  bool can_decline = !may_follow_an_effect (wrapper);
  n->stage->operands.items[0] = nest_requirements (n);
  ir_block *slow = n->stage->blocks[1];
  ir_builder b = ir_at_end (fn, slow);
  VEC_FOR_EACH (each, n->requirements)
    {
      bool is_last = each == &n->requirements.items[n->requirements.count - 1];
      ir_node *test = is_last ? NULL : ir_if (&b, each->condition);
      ir_builder failed = test ? ir_at_end (fn, test->blocks[1]) : b;
      if (!n->in_parallel)
        ir_emit (&failed, can_decline ? IR_DECLINE : IR_NOTE, IR_VOID, 0, NULL)
            ->imm
            = each->reason;
      b = test ? ir_at_end (fn, test->blocks[0]) : b;
    }

  for (unsigned i = 0; i < loop->results.count; i++)
    ir_replace (loop->results.items[i], wrapper->results.items[i]);
  ir_remove (loop);
  if (can_decline)
    return;
  ir_insert (slow, slow->last, loop);
  for (unsigned i = 0; i < loop->results.count; i++)
    slow->last->operands.items[i] = loop->results.items[i];
}

/* Optimising.  */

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
                { "triangles", block_triangles },
                { "split", split_at_pivots },
                { "distribute", distribute_loops },
                { "interchange", interchange_loops },
                { "registers", promote_to_registers },
                { "extremes", free_float_extremes },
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

/* Returns what stops the copy from being worth keeping.  */
static obstacle
optimise_copy (nest *n, attempt how)
{
  ir_nodes loops = loops_in (n->arena, nest_body (n));
  bool counts = false, inspects = false;
  VEC_FOR_EACH (loop, loops)
    counts |= is_counted (*loop);
  if (!counts)
    return (obstacle){ loops.count ? DAVIT_REASON_UNCOUNTED
                                   : DAVIT_REASON_NO_GAIN,
                       n->stage->location };

  if (n->accesses.count > MAX_ACCESSES)
    return (obstacle){ DAVIT_REASON_TOO_COMPLEX, n->stage->location };

  guard_against_wrapping (n);
  obstacle problem = { 0 };
  if (!how.unguarded)
    problem = guard_against_overlap (n, how.splitting, &inspects);
  dump_nest (n, "guards");
  if (problem.reason || n->hopeless.reason)
    return problem.reason ? problem : n->hopeless;
  n->gains.index_bits = opt_index_bits (nest_body (n));
  restructure (n);

  loops = loops_in (n->arena, nest_body (n));
  VEC (loop_plan *) plans = { 0 };
  bool is_shared_out = false;
  VEC_FOR_EACH (loop, loops)
    {
      loop_plan *plan = plan_loop (n, *loop);
      VEC_PUSH (n->arena, plans, plan);
      is_shared_out |= plan->striped || plan->time_tiles
                       || !thread_obstacle (n, *loop).reason;
    }
  /* An inspection is better left to the inner loops that gain from it.  */
  if (!inspects || is_shared_out)
    VEC_FOR_EACH (plan, plans)
      apply_plan (n, *plan);
  if (!n->gains.plan)
    return n->gains.serial.reason
               ? n->gains.serial
               : (obstacle){ DAVIT_REASON_NO_GAIN, n->stage->location };
  opt_simplify (n->fn, nest_body (n));
  place_locals (n);
  return n->hopeless;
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
  surroundings inspection = { where->job, &ignored, where->in_parallel };
  VEC_FOR_EACH (inspector, n->inspectors)
    optimise_block (&inspection, (*inspector)->blocks[0]);

  if (!n->unguarded || n->gains.lanes > 1)
    return;
  surroundings on_worker = { where->job, where->gains, true };
  ir_nodes vouched = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_FOR && node->flags & IR_INDEPENDENT)
      VEC_PUSH (n->arena, vouched, node);
  VEC_FOR_EACH (loop, vouched)
    optimise_block (&on_worker, ir_body (*loop));
}

/* Sets *CAN_SPLIT if SPLIT_ALL would make a difference.  */
static obstacle
try_nest (const surroundings *where, ir_node *loop, attempt how,
          bool *can_split)
{
  ir_function *fn = where->job->fn;
  nest n = { where->job,
             fn,
             fn->arena,
             .in_parallel = where->in_parallel,
             .unguarded = how.unguarded,
             .inspected.arena = fn->arena };
  ir_node *wrapper = open_stage (&n, loop, how);
  *can_split = would_split (&n, SPLIT_ALL);
  obstacle problem = optimise_copy (&n, how);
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

static void
optimise_loop (const surroundings *where, ir_node *loop)
{
  bool can_split,
      has_inner = loops_in (where->job->fn->arena, ir_body (loop)).count;
  obstacle problem = try_nest (
      where, loop, (attempt){ .splitting = SPLIT_DISTANT }, &can_split);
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
  if (!problem.reason)
    return;
  if (!where->gains->serial.reason)
    where->gains->serial = problem;
  optimise_block (where, ir_body (loop));
}

static void
optimise_block (const surroundings *where, const ir_block *block)
{
  ir_nodes loops = loops_in (where->job->fn->arena, block);
  VEC_FOR_EACH (loop, loops)
    optimise_loop (where, *loop);
}

void
jit_optimise_nests (jit_job *job)
{
  gains total = { .lanes = 1 };
  optimise_block (&(surroundings){ job, &total, false }, job->fn->body);

  jit_outcome *outcome = &job->outcome;
  outcome->declined = !total.plan && jit_enabled (job, "decline");
  outcome->lanes = total.lanes;
  outcome->index_bits = total.index_bits;
  outcome->plan = total.plan;
  if (total.threads)
    return;
  outcome->reason
      = total.serial.reason ? total.serial.reason : DAVIT_REASON_NO_GAIN;
  outcome->reason_location = total.serial.location;
}
