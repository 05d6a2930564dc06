/* The passes on the whole function that any target needs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASS_PASSES_H
#define DAVIT_PASS_PASSES_H

#include "pass/job.h"

/* Makes of a region the continuation that the job is for, if any, and drops
   its checkpoints.  */
void jit_resume (jit_job *);

/* Inlines each unseen call that the job's links lead to, or gives it its
   effects.  The rest must never be reached.  */
void jit_link_calls (jit_job *);

/* Chooses whether the variant may fuse, and whether it raises just the
   source's exception flags.  */
void jit_choose_floats (jit_job *);

/* Checks the signature's facts on entry, and relies on them after that.  */
void jit_specialise (jit_job *);

/* Simplifies SCOPE, counts its loops and unrolls the small ones.  */
void prepare_loops (jit_job *, ir_block *scope);

/* The same for the whole function.  */
void jit_prepare (jit_job *);

/* Narrows and simplifies, once the nests are mapped.  */
void jit_clean_up (jit_job *);

/* For DAVIT_VERIFY: keeps a plain copy of a grid, and later adds it back with
   its accesses traced.  */
void jit_copy_programs (jit_job *);
void jit_trace_programs (jit_job *);

#endif
