/* A tile's products on tensor cores.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_TENSOR_CORES_H
#define DAVIT_MAP_GPU_TENSOR_CORES_H

#include "map/gpu/tiling.h"

/* Whether they can make the tiling's sum.  If so, its operands become the two
   factors.  */
bool fit_tensor_cores (tiling *);

/* Sets the position of the tiling's thread.  */
void place_in_warps (tiling *, ir_builder *);

/* Adds the products of slab WHICH to the thread's SUMS, which lie row by
   row.  */
void multiply_slab (const tiling *, ir_builder *, ir_node *which,
                    ir_node **sums);

#endif
