/* The PTX back end: it turns each `launch' into an entry of one PTX module,
   and into the services that start that entry.  The passes in passes.def must
   all run, in that order, ahead of the CPU back end's.  They do nothing to a
   function with no launch.  doc/backend.md has the whole picture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_PTX_H
#define DAVIT_CODEGEN_PTX_PTX_H

#include <stddef.h>

#include "abi/device.h"
#include "ir/build.h"
#include "pass/job.h"

#define PTX_PASS(name, function) void function (jit_job *);
#include "codegen/ptx/passes.def"
#undef PTX_PASS

/* A launch that needs more is declined with DAVIT_REASON_GPU_LIMIT.  */
enum
{
  PTX_PARAMETER_BYTES = 4096,
  PTX_SHARED_BYTES = 48 * 1024,
  /* The driver sets this much aside for every thread that the GPU holds.  */
  PTX_LOCAL_BYTES = 16 * 1024
};

/* Why NODE of FN cannot stand in a launch, or zero if it can.  Blocks are not
   looked into.  */
davit_reason ptx_obstacle (const ir_function *fn, const ir_node *node);

/* Adds a call of the member of davit_device at offset MEMBER, and a `decline'
   for when that fails.  Returns the call.  */
ir_node *ptx_checked_service (ir_builder *, size_t member, unsigned count,
                              ir_node *const *arguments);

/* The same, with the member's name and one or more arguments.  */
#define PTX_SERVICE(builder, member, ...)                                     \
  ptx_checked_service (builder, offsetof (struct davit_device, member),       \
                       sizeof ((ir_node *[]){ __VA_ARGS__ })                  \
                           / sizeof (ir_node *),                              \
                       (ir_node *[]){ __VA_ARGS__ })

#endif
