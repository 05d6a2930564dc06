/* Running steps on a nest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/steps.h"

#include "loop/analysis/loop-dependences.h"
#include "loop/guard/checked-loads.h"
#include "loop/guard/guards.h"
#include "loop/transform/fuse.h"
#include "loop/transform/transform.h"

enum
{
  MAX_VERIFIED_NODES = 4096
};

#define UPKEEP_NOTHING NULL
#define UPKEEP_SIMPLIFY nest_tidy
#define UPKEEP_PREPARE nest_prepare

const loop_step shared_steps[DAVIT_STEP_LIMIT] = {
#define LOOP_STEP(id, function, upkeep)                                       \
  [DAVIT_STEP_##id] = { DAVIT_STEP_##id, function, UPKEEP_##upkeep },
#include "loop/steps.def"
#undef LOOP_STEP
};

const loop_step *
find_step (const loop_pipeline *pipeline, davit_step id)
{
  const loop_step *const *lists[]
      = { pipeline->normalise, pipeline->guard, pipeline->transform };
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    for (const loop_step *const *step = lists[i]; *step; step++)
      if ((*step)->id == id)
        return *step;
  return id == pipeline->map->id ? pipeline->map : NULL;
}

static void
dump_and_verify (nest *n, davit_step step)
{
  const char *title
      = arena_printf (n->arena, "nest at line %u: %s",
                      n->version->location.line, davit_step_name (step));
  jit_dump (n->job, title);
  /* A mapper that gives up leaves its work half done.  */
  if (n->hopeless.reason)
    return;
  /* A large function is left to the check at the end of the pass, unless
     somebody is looking for the step to blame.  */
  if ((n->job->dump || n->fn->id_limit < MAX_VERIFIED_NODES)
      && !jit_verify (n->job, title))
    nest_give_up (n, DAVIT_REASON_COMPILER_FAILED, n->version->location);
}

void
run_step (nest *n, const loop_step *step)
{
  if (!jit_enabled (n->job, step->id) || n->hopeless.reason)
    return;
  unsigned recorded = n->gains.log.count;
  step->run (n);
  if (n->gains.log.count == recorded)
    return;
  if (step->upkeep)
    step->upkeep (n);
  dump_and_verify (n, step->id);
}

void
run_steps (nest *n, step_list steps)
{
  for (; *steps; steps++)
    run_step (n, *steps);
}
