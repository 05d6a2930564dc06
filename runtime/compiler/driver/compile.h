/* From a region's IR to a shared object.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_COMPILE_H
#define DAVIT_DRIVER_COMPILE_H

#include "loop/steps.h"
#include "pass/job.h"

/* Optimises JOB->fn and, unless it is declined, writes the shared object.
   Returns null, or what went wrong inside the compiler.  */
const char *jit_compile (jit_job *job);

/* The steps for the device that the job's signature names.  */
const loop_pipeline *jit_pipeline (const jit_job *);

/* The pass that takes the region through them.  */
void jit_map_region (jit_job *);

#endif
