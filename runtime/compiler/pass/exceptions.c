/* Choosing whether a variant raises just the source's exception flags.
   SPDX-License-Identifier: GPL-3.0-or-later

   Most programs never look at them, and then float ops may run anywhere.  */

#include "pass/passes.h"
#include "scalar/float-status.h"

/* These work out values that the source does not, or from other operands.  */
static const davit_step speculating_steps[]
    = { DAVIT_STEP_CHECKED_LOADS,     DAVIT_STEP_INTEGER_SUMS,
        DAVIT_STEP_REMATERIALISE,     DAVIT_STEP_ARGMAX,
        DAVIT_STEP_SCATTER_TO_GATHER, DAVIT_STEP_NANS,
        DAVIT_STEP_EXTREMES,          DAVIT_STEP_TILE,
        DAVIT_STEP_SKIP_SCAN,         DAVIT_STEP_TABLES };

void
jit_choose_exceptions (jit_job *job)
{
  if (!jit_keeps_flags (job))
    {
      status_ignore_flags (job->fn);
      return;
    }
  for (size_t i = 0; i < sizeof speculating_steps / sizeof (davit_step); i++)
    job->disabled.has[speculating_steps[i]] = true;
  const ir_node *culprit = status_keep_flags (job->fn);
  if (culprit)
    job->outcome = (jit_outcome){ .declined = true,
                                  .reason = DAVIT_REASON_FLOAT_FLAGS,
                                  .reason_location = culprit->location,
                                  .lanes = 1 };
}
