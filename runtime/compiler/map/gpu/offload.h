/* Putting a region's loops on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_OFFLOAD_H
#define DAVIT_MAP_GPU_OFFLOAD_H

#include "loop/steps.h"

extern const loop_pipeline gpu_pipeline;

#endif
