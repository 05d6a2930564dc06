/* The CPU back end: from valid IR with vectors of any width to a shared
   object.  passes.def lists the passes, which must all run, in that order,
   before cpu_emit.  doc/backend.md has the whole picture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_CPU_H
#define DAVIT_CODEGEN_CPU_CPU_H

#include "pass/job.h"

#define CPU_PASS(name, function) void function (jit_job *);
#include "codegen/cpu/passes.def"
#undef CPU_PASS

/* Writes JOB->output, which exports JOB->symbol as a davit_variant_entry.  An
   output whose name ends in ".s" gets assembly instead.  Returns null, or
   what went wrong.  Each `local' must have a constant size.  */
const char *cpu_emit (jit_job *job);

#endif
