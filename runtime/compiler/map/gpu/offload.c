/* Putting a region's loops on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later

   The nests are found, guarded and restructured as for the CPU.  Each maps its
   arrays and becomes a sequence of launches.  Loops with nothing parallel in
   them run there too, as one thread, since the data may not come back before
   the region ends.  doc/gpu.md has the whole picture.  */

#include "map/gpu/offload.h"

#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/guard/versioning.h"
#include "loop/optimise.h"
#include "map/gpu/access.h"
#include "map/gpu/buffers.h"
#include "map/gpu/chunks.h"
#include "map/gpu/host.h"
#include "map/gpu/parallel.h"
#include "map/gpu/rounds.h"
#include "map/gpu/sequence.h"
#include "map/gpu/skew.h"

/* clang-format off */
static step_list normalise = {
  SHARED_STEP (TEMPORARIES),
  SHARED_STEP (UNROLL_ROTATION),
  SHARED_STEP (WINDOWS),
  SHARED_STEP (HOIST_INDICES),
  SHARED_STEP (ODOMETERS),
  SHARED_STEP (UNFLATTEN),
  NULL,
};

static step_list guard = {
  SHARED_STEP (WRAP_GUARDS),
  SHARED_STEP (OVERLAP_GUARDS),
  NULL,
};

/* A GPU's threads each make their own tests, and it pays for every launch.  So
   it has none of the steps that cut loops to keep lanes in step.  */
static step_list transform = {
  SHARED_STEP (NARROW_GUARDS),
  SHARED_STEP (ASSERTIONS),
  SHARED_STEP (INTEGER_SUMS),
  SHARED_STEP (STRIDES),
  SHARED_STEP (REDUNDANT_ACCESSES),
  SHARED_STEP (REMATERIALISE),
  SHARED_STEP (ARGMAX),
  SHARED_STEP (PRIVATISE),
  SHARED_STEP (REFOLD),
  SHARED_STEP (TRIANGLES),
  SHARED_STEP (SPLIT),
  SHARED_STEP (SEPARATE),
  SHARED_STEP (SINK_SUMS),
  SHARED_STEP (DISTRIBUTE),
  SHARED_STEP (SCATTER_TO_GATHER),
  SHARED_STEP (INTERCHANGE),
  SHARED_STEP (FUSE),
  SHARED_STEP (SCALAR_REPLACE),
  SHARED_STEP (EXTREMES),
  SHARED_STEP (FIX_DEPENDENCES),
  NULL,
};
/* clang-format on */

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
move_to_device (nest *n, const pending_rewrites *pending)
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
  ir_node *pipelined
      = pending->old_loads.count ? NULL : offer_chunks (&buffers);
  round_plans stencils = plan_rounds (&buffers);
  map_buffers (&buffers);
  launch_rounds (&buffers, &stencils);
  if (pipelined)
    cut_into_chunks (&buffers, pipelined);
  finish_rewrites (&buffers, pending);
  skew_wavefronts (n, false);
  algebra_reset (&n->algebra, n->fn);
  launch_nest (n, mark);
  return n->hopeless;
}

static void
map_nest (nest *n)
{
  pending_rewrites pending = mark_parallel_loops (n);
  obstacle foreign = find_foreign_op (n);
  /* Trying the loops inside would leave the host to run the one around.  */
  if (foreign.reason)
    n->hopeless = decline (n->job, foreign);
  else if (holds_parallel_loop (n, n->version) || skew_wavefronts (n, true))
    n->hopeless = move_to_device (n, &pending);
  else
    give_up_for_no_gain (n);
}

/* What is left.  */

static obstacle
try_as_one_thread (jit_job *job, ir_node *loop, bool unguarded)
{
  nest n = start_nest (job, &gpu_device, unguarded);
  ir_node *wrapper = open_version (&n, loop);
  run_steps (&n, normalise);
  if (!(job->signature.flags & DAVIT_SIGNATURE_SERIAL))
    run_steps (&n, guard);
  obstacle problem = n.hopeless;
  n.dependences_fixed = true;
  obstacle foreign = find_foreign_op (&n);
  if (foreign.reason)
    problem = decline (job, foreign);
  if (!problem.reason)
    problem = move_to_device (&n, &(pending_rewrites){ 0 });
  dependence_release (&n);
  if (problem.reason)
    ir_remove (wrapper);
  else
    close_version (&n, wrapper, loop);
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
          && !ir_holds_op (node, IR_LAUNCH))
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

static void
map_region (jit_job *job)
{
  gains total = { .lanes = 1 };
  if (job->signature.flags & DAVIT_SIGNATURE_SERIAL)
    VEC_PUSH (job->fn->arena, total.log,
              (step_record){ DAVIT_STEP_MAP, NULL, "one GPU thread",
                             .is_gain = true });
  else
    total = optimise_nests (job, &gpu_pipeline);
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

static const loop_step map = { DAVIT_STEP_MAP, .run = map_nest };

const loop_pipeline gpu_pipeline
    = { &gpu_device, normalise, guard, transform, &map, map_region };
