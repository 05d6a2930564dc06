/* The passes of davit-jit, and what they share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_DRIVER_PASSES_H
#define DAVIT_DRIVER_PASSES_H

#include "pass/job.h"

#define JIT_PASS(name, function) void function (jit_job *);
#include "driver/passes.def"
#undef JIT_PASS

/* Simplifies SCOPE, counts its loops and unrolls the small ones.  */
void prepare_loops (jit_job *, ir_block *scope);

#endif
