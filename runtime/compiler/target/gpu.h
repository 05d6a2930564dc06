/* What a GPU can run, and how much.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_GPU_H
#define DAVIT_TARGET_GPU_H

#include "abi/reason.h"
#include "ir/ir.h"

enum
{
  /* The threads that run in step, and can exchange values.  */
  WARP = 32
};

/* A launch that needs more is declined with DAVIT_REASON_GPU_LIMIT.  */
enum
{
  GPU_PARAMETER_BYTES = 4096,
  GPU_SHARED_BYTES = 48 * 1024,
  /* The driver sets this much aside for every thread that the GPU holds.  */
  GPU_LOCAL_BYTES = 16 * 1024
};

/* Why NODE of FN cannot stand in a launch, or zero if it can.  Blocks are not
   looked into.  */
davit_reason gpu_obstacle (const ir_node *node);

#endif
