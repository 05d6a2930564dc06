/* Mapping a region's loops to a CPU's threads and vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_PIPELINE_H
#define DAVIT_MAP_CPU_PIPELINE_H

#include "loop/steps.h"

extern const loop_pipeline cpu_pipeline;

#endif
