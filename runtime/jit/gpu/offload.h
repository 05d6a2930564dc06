/* Putting a region's loops on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_JIT_GPU_OFFLOAD_H
#define DAVIT_JIT_GPU_OFFLOAD_H

#include "jit/nest/steps.h"

extern const loop_pipeline gpu_pipeline;

#endif
