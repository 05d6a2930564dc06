/* What a way of spreading loops costs on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later

   The unit is one sector of 32 bytes that an access touches.  */

#ifndef DAVIT_MAP_GPU_TRAFFIC_H
#define DAVIT_MAP_GPU_TRAFFIC_H

#include "loop/analysis/nest.h"

/* The cost of one run of BLOCK, if the threads of a warp take neighbouring
   iterations of LOOP.  */
double traffic_along (nest *, const ir_block *block, const ir_node *loop);

/* Its cost if they run it together, and share out its parallel loops.
 *REPEATED, unless null, gets the part that each of them does in full.  */
double cooperative_traffic (nest *, const ir_block *block, double *repeated);

/* Whether the threads of a block should share out NODE itself.  */
bool is_shared_in_block (nest *, const ir_node *node);

#endif
