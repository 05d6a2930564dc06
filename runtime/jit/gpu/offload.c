/* Putting a region's loops on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later

   The nests are found, guarded and restructured as for the CPU.  Each maps its
   arrays and becomes a sequence of launches.  Loops with nothing parallel in
   them run there too, as one thread, since the data may not come back before
   the region ends.  doc/gpu.md has the whole picture.  */

#include "jit/gpu/access.h"
#include "jit/gpu/buffers.h"
#include "jit/gpu/host.h"
#include "jit/gpu/legs.h"
#include "jit/gpu/parallel.h"
#include "jit/gpu/rounds.h"
#include "jit/gpu/sequence.h"
#include "jit/gpu/skew.h"
#include "jit/nest/dependence.h"
#include "jit/nest/guards.h"
#include "jit/nest/optimise.h"
#include "jit/nest/slice.h"
#include "jit/nest/stage.h"
#include "jit/passes.h"

static obstacle
decline (jit_job *job, obstacle problem)
{
  if (!job->outcome.declined)
    job->outcome = (jit_outcome){ .declined = true,
                                  .reason = problem.reason,
                                  .reason_location = problem.location,
                                  .lanes = 1 };
  return problem;
}

static obstacle
move_to_device (nest *n, const debt_list *debts)
{
  buffer_set buffers;
  obstacle problem = find_buffers (n, &buffers);
  if (problem.reason)
    return problem;
  ir_node *first = nest_body (n)->first;
  ir_builder b = ir_before (n->fn, first);
  /* What is added ahead of the first node comes after this mark.  */
  ir_node *mark = ir_not (&b, ir_bool (&b, false));
  /* A snapshot needs all of its array at the start.  */
  ir_node *relayed = debts->old_loads.count ? NULL : offer_legs (&buffers);
  round_plans stencils = plan_rounds (&buffers);
  map_buffers (&buffers);
  launch_rounds (&buffers, &stencils);
  if (relayed)
    cut_into_legs (&buffers, relayed);
  pay_debts (&buffers, debts);
  skew_wavefronts (n, false);
  algebra_reset (&n->algebra, n->fn);
  launch_nest (n, mark);
  return n->hopeless;
}

static obstacle
map_nest (nest *n)
{
  debt_list debts = mark_parallel_loops (n);
  obstacle foreign = find_foreign_op (n);
  /* Trying the loops inside would leave the host to run the one around.  */
  if (foreign.reason)
    return decline (n->job, foreign);
  if (holds_parallel_loop (n, n->stage) || skew_wavefronts (n, true))
    return move_to_device (n, &debts);
  return n->gains.serial.reason
             ? n->gains.serial
             : (obstacle){ DAVIT_REASON_NO_GAIN, n->stage->location };
}

/* What is left.  */

static obstacle
try_as_one_thread (jit_job *job, ir_node *loop, bool unguarded)
{
  nest n = start_nest (job, unguarded);
  ir_node *wrapper = open_stage (&n, loop);
  obstacle problem = { 0 };
  if (!(job->signature.flags & DAVIT_SIGNATURE_SERIAL))
    guard_against_wrapping (&n);
  if (!unguarded)
    problem = guard_against_overlap (&n, SPLIT_NONE);
  n.verdicts_final = true;
  IR_FOR_EACH_NESTED (node, nest_body (&n))
    if (ir_is_loop (node))
      node->flags &= ~(unsigned)IR_INDEPENDENT;
  obstacle foreign = find_foreign_op (&n);
  if (foreign.reason)
    problem = decline (job, foreign);
  if (!problem.reason)
    problem = move_to_device (&n, &(debt_list){ 0 });
  dependence_release (&n);
  if (problem.reason)
    ir_remove (wrapper);
  else
    close_stage (&n, wrapper, loop);
  return problem;
}

/* The first loop in BLOCK, outside the launches, that still touches memory and
   that is not in TRIED.  */
static ir_node *
find_leftover (const ir_block *block, const node_set *tried)
{
  IR_FOR_EACH_NODE (node, block)
    {
      if (node->op == IR_LAUNCH)
        continue;
      if (ir_is_loop (node) && !set_has (tried, node)
          && ir_nested_traits (node) & (IR_READS | IR_WRITES)
          && !holds_op (node, IR_LAUNCH))
        return node;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        {
          ir_node *found = find_leftover (node->blocks[i], tried);
          if (found)
            return found;
        }
    }
  return NULL;
}

static obstacle
offload_leftovers (jit_job *job)
{
  bool is_bare = job->signature.flags & DAVIT_SIGNATURE_SERIAL;
  node_set tried = { .arena = job->fn->arena };
  for (ir_node *loop; (loop = find_leftover (job->fn->body, &tried));)
    {
      set_add (&tried, loop);
      if (!is_bare && !try_as_one_thread (job, loop, false).reason)
        continue;
      obstacle problem = try_as_one_thread (job, loop, true);
      if (problem.reason && !loops_in (job->fn->arena, ir_body (loop)).count)
        return problem;
    }
  return (obstacle){ 0 };
}

void
gpu_offload (jit_job *job)
{
  if (!jit_is_for_gpu (job))
    return;
  gains total = { .lanes = 1, .plan = "one GPU thread" };
  if (!(job->signature.flags & DAVIT_SIGNATURE_SERIAL))
    total = optimise_nests (job, map_nest);
  if (!job->outcome.declined)
    report_gains (job, &total);
  if (job->outcome.declined)
    return;
  obstacle problem = offload_leftovers (job);
  if (!problem.reason)
    problem.reason = finish_host_half (job->fn);
  if (problem.reason)
    decline (job, problem);
}
