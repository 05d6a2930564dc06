/* The PTX back end: it turns each `launch' into an entry of one PTX module,
   and into the services that start that entry.  The passes in passes.def must
   all run, in that order, ahead of the CPU back end's.  They do nothing to a
   function with no launch.  doc/backend.md has the whole picture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_PTX_H
#define DAVIT_CODEGEN_PTX_PTX_H

#include "ir/service.h"
#include "pass/job.h"
#include "target/gpu.h"

#define PTX_PASS(name, function) void function (jit_job *);
#include "codegen/ptx/passes.def"
#undef PTX_PASS

#endif
