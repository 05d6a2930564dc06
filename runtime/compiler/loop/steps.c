/* Running steps on a nest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/steps.h"

#include "loop/guard/checked-loads.h"
#include "loop/guard/guards.h"
#include "loop/transform/fuse.h"
#include "loop/transform/transform.h"
#include "map/cpu/plan.h"

#define UPKEEP_NOTHING NULL
#define UPKEEP_SIMPLIFY nest_tidy
#define UPKEEP_PREPARE nest_prepare

static const struct
{
  void (*run) (nest *);
  void (*upkeep) (nest *);
} steps[DAVIT_STEP_LIMIT] = {
#define LOOP_STEP(id, function, upkeep)                                       \
  [DAVIT_STEP_##id] = { function, UPKEEP_##upkeep },
#include "loop/steps.def"
#undef LOOP_STEP
};

bool
is_loop_step (davit_step step)
{
  return steps[step].run || step == DAVIT_STEP_MAP;
}

static void
dump_and_verify (nest *n, davit_step step)
{
  const char *title
      = arena_printf (n->arena, "nest at line %u: %s", n->stage->location.line,
                      davit_step_name (step));
  jit_dump (n->job, title);
  /* A mapper that gives up leaves its work half done.  */
  if (!n->hopeless.reason && !jit_verify (n->job, title))
    nest_give_up (n, DAVIT_REASON_COMPILER_FAILED, n->stage->location);
}

void
run_step (nest *n, const loop_pipeline *pipeline, davit_step step)
{
  if (!jit_enabled (n->job, step) || n->hopeless.reason)
    return;
  unsigned recorded = n->gains.log.count;
  (step == DAVIT_STEP_MAP ? pipeline->map : steps[step].run) (n);
  if (n->gains.log.count == recorded)
    return;
  if (steps[step].upkeep)
    steps[step].upkeep (n);
  dump_and_verify (n, step);
}

void
run_steps (nest *n, const loop_pipeline *pipeline, const davit_step *list)
{
  for (; *list; list++)
    run_step (n, pipeline, *list);
}

bool
lists_step (const davit_step *list, davit_step step)
{
  while (*list && *list != step)
    list++;
  return *list;
}
