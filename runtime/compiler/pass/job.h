/* One compile: what it is asked for, and what it has done.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_JOB_H
#define DAVIT_PASS_JOB_H

#include <stdio.h>

#include "abi/links.h"
#include "abi/reason.h"
#include "abi/signature.h"
#include "abi/step.h"
#include "math/lift/routine.h"
#include "target/cpu.h"

/* One thing that a step has done.  */
typedef struct step_record
{
  davit_step step;
  const ir_node *subject; /* Mostly a loop, which may be gone.  Or null.  */
  const char *detail;     /* For the plan; null if it is too small a thing.  */
  bool is_gain;           /* It makes a variant worth having.  */
} step_record;

typedef VEC (step_record) step_log;

/* What the run report should know of a loop.  */
typedef struct finding
{
  ir_location loop;
  davit_reason reason; /* Why it has no threads, for what is at CULPRIT.  */
  ir_location culprit;
  const char *compared; /* The arrays that its guard keeps apart, in words.  */
} finding;

typedef VEC (finding) findings;

/* See accounts.h.  */
typedef struct account
{
  VEC (ir_location) loops; /* The outermost first.  */
  unsigned outer;          /* The number of the account around it, or zero.  */
  bool is_posted;
} account;

/* What became of a region, for the run report.  */
typedef struct jit_outcome
{
  /* Nothing would be gained: there is no shared object.  */
  bool declined;
  /* Why it was declined, or why it has no threads.  */
  davit_reason reason;
  ir_location reason_location;
  unsigned index_bits;
  unsigned lanes; /* The most iterations that one vector holds; 1 if none. */
  step_log log;
  findings findings;
  const char *ptx; /* The module that the variant launches, if any.  */
} jit_outcome;

/* What one of a region's links leads to; see abi/links.h.  */
typedef struct jit_link
{
  struct davit_link place;
  struct davit_function_info head;
  ir_function *fn; /* Null if it has no IR.  */
  ir_node *address;
} jit_link;

/* Each pass gets it.  */
typedef struct jit_job
{
  ir_function *fn;
  unsigned checkpoint; /* Where a continuation starts; else zero.  */
  struct davit_signature signature;
  cpu_target target;
  const char *symbol; /* The name of the variant's entry.  */
  const char *output; /* Where the shared object goes.  */
  struct davit_step_set disabled;
  /* Every sum and product of the source is relaxed.  GCC fuses all or none. */
  bool may_contract;
  bool allows_tf32;
  FILE *dump; /* Gets the IR after each pass and step, unless null.  */
  jit_outcome outcome;
  const char *flaw; /* The first thing that the verifier has found, or null. */
  VEC (jit_link) links;
  unsigned links_slot;
  VEC (account) accounts;
  ir_function *programs; /* A plain copy of a grid, to verify; or null.  */
  VEC (const routine *) routines; /* Each that has been asked for.  */
} jit_job;

static inline bool
jit_enabled (const jit_job *job, davit_step step)
{
  return !job->disabled.has[step];
}

/* Whether the variant must raise just the exception flags that the source
   does.  */
static inline bool
jit_keeps_flags (const jit_job *job)
{
  return job->signature.flags & DAVIT_SIGNATURE_FLAGS_OBSERVED;
}

/* Notes that STEP has changed SUBJECT.  */
void jit_record (jit_job *, davit_step step, const ir_node *subject,
                 const char *detail);

/* Gives the region up, for what stands at CULPRIT.  */
void jit_decline (jit_job *, davit_reason, const ir_node *culprit);

/* Whether anything in LOG is a gain.  */
bool log_has_gain (const step_log *log);

/* What was done to which loop, in words; null if nothing was gained.  It does
   not start by naming KNOWN_LINE.  */
const char *log_plan (arena *, const step_log *log, unsigned known_line);

/* Writes a heading to the job's dump, if it has one.  */
void jit_dump_title (const jit_job *, const char *title);

/* The same, and then the function.  */
void jit_dump (const jit_job *, const char *title);

/* Verifies the function, and blames CULPRIT for a flaw.  False once the job
   has one.  */
bool jit_verify (jit_job *, const char *culprit);

#endif
