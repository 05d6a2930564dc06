/* Choosing how freely a variant treats floats.
   SPDX-License-Identifier: GPL-3.0-or-later

   Most programs never look at the exception flags, and then float ops may run
   anywhere.  */

#include "math/bfloat.h"
#include "pass/libm.h"
#include "pass/passes.h"
#include "scalar/float-status.h"

/* These work out values that the source does not, or from other operands.  */
static const davit_step speculating_steps[] = { DAVIT_STEP_CHECKED_LOADS,
                                                DAVIT_STEP_INTEGER_SUMS,
                                                DAVIT_STEP_REMATERIALISE,
                                                DAVIT_STEP_ARGMAX,
                                                DAVIT_STEP_SCATTER_TO_GATHER,
                                                DAVIT_STEP_NANS,
                                                DAVIT_STEP_EXTREMES,
                                                DAVIT_STEP_TILE,
                                                DAVIT_STEP_SKIP_SCAN,
                                                DAVIT_STEP_TABLES,
                                                DAVIT_STEP_TABULATE,
                                                DAVIT_STEP_COUNT_AHEAD,
                                                DAVIT_STEP_STEER };

static bool
is_all_relaxed (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if ((node->op == IR_FADD || node->op == IR_FSUB || node->op == IR_FMUL)
        && !(node->flags & IR_RELAXED))
      return false;
  return ir_has_flags_inside (fn->body, IR_RELAXED);
}

void
jit_choose_floats (jit_job *job)
{
  job->may_contract = is_all_relaxed (job->fn);
  if (!jit_keeps_flags (job))
    {
      if (jit_enabled (job, DAVIT_STEP_COMPLEX))
        expand_complex_calls (job);
      expand_bfloats (job->fn);
      status_ignore_flags (job->fn);
      if (job->signature.flags & DAVIT_SIGNATURE_GPU)
        mark_lifted_calls (job);
      return;
    }
  for (size_t i = 0; i < sizeof speculating_steps / sizeof (davit_step); i++)
    job->disabled.has[speculating_steps[i]] = true;
  const ir_node *culprit = status_keep_flags (job->fn);
  if (culprit)
    jit_decline (job, DAVIT_REASON_FLOAT_FLAGS, culprit);
}
