/* Running a block of code on all the threads of a GPU's block together.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_COOPERATIVE_H
#define DAVIT_MAP_GPU_COOPERATIVE_H

#include "map/gpu/band.h"
#include "map/gpu/kernel.h"

/* Whether a team would share out some loop of BLOCK.  */
bool has_work_for_team (nest *, const ir_block *block);

/* How many threads suit BLOCK.  IS_SHORT is the value of has_short_loops.  */
unsigned team_size (nest *, const ir_block *block, bool is_short);

/* A bool, ahead of the band, for whether a small team is enough for its body;
   or null if that makes no difference.  */
ir_node *has_short_loops (const band *);

/* Rewrites BLOCK, which all threads of the kernel's block reach together, so
   that they have its effect once, and each has all of its values.  */
void run_as_team (kernel *, const ir_block *block, bool vectors);

#endif
