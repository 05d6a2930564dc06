/* Running a block of code on all the threads of a GPU's block together.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_COOPERATIVE_H
#define DAVIT_MAP_GPU_COOPERATIVE_H

#include "map/gpu/band.h"
#include "map/gpu/kernel.h"

/* Whether the threads of a block would share out some loop of BLOCK.  */
bool has_cooperative_work (nest *, const ir_block *block);

/* How many threads suit BLOCK.  IS_SHORT is the value of has_short_loops.  */
unsigned cooperative_threads (nest *, const ir_block *block, bool is_short);

/* A bool, ahead of the band, for whether a small block is enough for its body;
   or null if that makes no difference.  */
ir_node *has_short_loops (const band *);

/* Rewrites BLOCK, which all threads of the kernel's block reach together, so
   that they have its effect once, and each has all of its values.  */
void run_cooperatively (kernel *, const ir_block *block, bool vectors);

#endif
