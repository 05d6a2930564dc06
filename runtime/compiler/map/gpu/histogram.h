/* Counting in shared memory first.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_HISTOGRAM_H
#define DAVIT_MAP_GPU_HISTOGRAM_H

#include "map/gpu/kernel.h"

/* Does so for the atomic additions in LOOP, which the launch ends with, if
   nothing there can tell.  */
void count_in_shared_memory (kernel *, ir_node *loop);

#endif
