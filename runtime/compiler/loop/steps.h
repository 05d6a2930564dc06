/* Running steps on a nest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_STEPS_H
#define DAVIT_LOOP_STEPS_H

#include "loop/analysis/nest.h"

/* steps.def says what the functions are to do.  */
typedef struct loop_step
{
  davit_step id;
  void (*run) (nest *);
  void (*upkeep) (nest *); /* May be null.  */
} loop_step;

/* The steps of steps.def.  A target may also have steps of its own.  */
extern const loop_step shared_steps[DAVIT_STEP_LIMIT];
#define SHARED_STEP(id) (&shared_steps[DAVIT_STEP_##id])

/* It ends with a null.  */
typedef const loop_step *const step_list[];

/* What one target does with a nest.  */
typedef struct loop_pipeline
{
  const device_model *device;
  const loop_step *const *normalise; /* These assume nothing about memory.  */
  const loop_step *const *guard;
  const loop_step *const *transform;
  /* Fits the loops to the device, or gives the nest up.  */
  const loop_step *map;
  /* Takes all of a region's nests through the above, and sees to what lies
     between them.  */
  void (*map_region) (jit_job *);
} loop_pipeline;

/* The step ID of PIPELINE, or null.  */
const loop_step *find_step (const loop_pipeline *pipeline, davit_step id);

/* Runs STEP, unless it is switched off or the nest has been given up.  If it
   changes anything, the nest is refreshed, dumped and verified.  */
void run_step (nest *, const loop_step *step);

void run_steps (nest *, step_list);

#endif
