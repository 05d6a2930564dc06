/* Choosing how a parallel loop runs on a GPU, and making it a launch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_LAUNCH_H
#define DAVIT_MAP_GPU_LAUNCH_H

#include "loop/analysis/nest.h"

/* Whether NODE is a parallel loop that makes a better launch than those inside
   it would.  */
bool is_for_launch (nest *, ir_node *node);

/* Replaces such a LOOP by launches.  Its results come from records.  */
void launch_loop (nest *, ir_node *loop);

#endif
