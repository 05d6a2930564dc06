/* Running one step on a nest in the text form, and printing facts about it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_DAVIT_OPT_NEST_H
#define DAVIT_DRIVER_DAVIT_OPT_NEST_H

#include "loop/steps.h"

/* The nest under the function's `versioned' branch.  If there is none, the
   first loop gets one, together with all that follows up to the last loop of
   its block.  Until there are guards, different bases are taken to be apart.
   Ends the process if there is no loop.  */
nest *adopt_nest (jit_job *);

/* The step ID, if it is shared or the job's target has it; else null.  */
const loop_step *step_for (const jit_job *, davit_step id);

/* Runs STEP on that nest, and adds what it did to the job's outcome.  */
void run_step_alone (jit_job *, const loop_step *step);

#endif
