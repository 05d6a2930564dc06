/* From a region's IR to a shared object.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_COMPILE_H
#define DAVIT_JIT_COMPILE_H

#include <stdio.h>

#include "abi/reason.h"
#include "abi/signature.h"
#include "ir/ir.h"
#include "jit/cpu/target.h"

/* What became of a region, for the run report.  */
typedef struct jit_outcome
{
  /* Nothing would be gained: there is no shared object.  */
  bool declined;
  /* Why it was declined, or why it has no threads.  */
  davit_reason reason;
  ir_location reason_location;
  unsigned index_bits;
  unsigned lanes;   /* The most iterations that one vector holds; 1 if none. */
  const char *plan; /* What was done to which loop, in words.  */
  const char *ptx;  /* The module that the variant launches, if any.  */
} jit_outcome;

/* One compile.  Each pass gets it.  */
typedef struct jit_job
{
  ir_function *fn;
  struct davit_signature signature;
  cpu_target target;
  const char *symbol;   /* The name of the variant's entry.  */
  const char *output;   /* Where the shared object goes.  */
  const char *disabled; /* Optimisations to leave out, between commas.  */
  FILE *dump;           /* Gets the IR after each pass, unless null.  */
  jit_outcome outcome;
  ir_function *programs; /* A plain copy of a grid, to verify; or null.  */
} jit_job;

/* Optimises JOB->fn and, unless it is declined, writes the shared object.
   Returns null, or what went wrong inside the compiler.  */
const char *jit_compile (jit_job *job);

static inline bool
jit_is_for_gpu (const jit_job *job)
{
  return job->signature.flags & DAVIT_SIGNATURE_CUDA;
}

/* Whether the optimisation NAME is to run.  */
bool jit_enabled (const jit_job *, const char *name);

#endif
