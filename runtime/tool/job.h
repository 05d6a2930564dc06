/* Running the user's build and job, and comparing what the job puts out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_JOB_H
#define DAVIT_TOOL_JOB_H

#include <regex.h>
#include <stdint.h>

#include "select/name-map.h"
#include "tool/options.h"

typedef struct job
{
  arena *memory;
  const char *build, *run; /* For the shell.  */
  const char *directory;   /* For logs.  */
  const regex_t *ignored;  /* Lines that may differ; or null.  */
  name_map expected;       /* The reference's outputs, by their names.  */
  unsigned references;
} job;

/* What becomes of a run's output: the standard one, and each file that it
   writes in the current directory.  */
typedef enum job_check
{
  JOB_IS_REFERENCE, /* What differs between two such runs is not compared.  */
  JOB_MUST_AGREE,
  JOB_MAY_DIFFER
} job_check;

/* Each is false after saying what went wrong.  */
bool job_build (const job *);
bool job_run (job *, job_check, double *seconds);

/* Says what the reference runs have left out of the comparison.  */
void job_print_unsteady (const job *);

#endif
