/* Running steps on a nest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_STEPS_H
#define DAVIT_LOOP_STEPS_H

#include "loop/analysis/nest.h"

/* What one target does with a nest.  Each list ends with DAVIT_STEP_NONE.  */
typedef struct loop_pipeline
{
  const device_model *device;
  const davit_step *normalise; /* These assume nothing about memory.  */
  const davit_step *guard;
  const davit_step *transform;
  /* Fits the loops to the device, or gives the nest up.  */
  void (*map) (nest *);
  /* Takes all of a region's nests through the above, and sees to what lies
     between them.  */
  void (*map_region) (jit_job *);
} loop_pipeline;

/* Whether run_step can run STEP.  The others are parts of those, or of a pass
   on the whole function.  */
bool is_loop_step (davit_step step);

/* Runs STEP, unless it is switched off or the nest has been given up.  If it
   changes anything, the nest is refreshed, dumped and verified.  */
void run_step (nest *, const loop_pipeline *, davit_step step);

void run_steps (nest *, const loop_pipeline *, const davit_step *list);

bool lists_step (const davit_step *list, davit_step);

#endif
