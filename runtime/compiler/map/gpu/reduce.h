/* Combining what the threads of a launch have carried.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_REDUCE_H
#define DAVIT_MAP_GPU_REDUCE_H

#include "map/gpu/kernel.h"

/* The carried values of a loop that is to be spread.  */
typedef struct reduction
{
  carry_list carried;
  ir_nodes initial;
  ir_nodes values; /* So far.  */
} reduction;

/* Makes LOOP start from what a part of it would.  */
reduction start_reduction (nest *, ir_node *loop);

/* Combines the VALUES of all the block's threads, which each of them gets.  */
void reduce_in_block (kernel *, ir_builder *, reduction *);

/* Combines VALUES with the initial ones.  */
void finish_reduction (ir_builder *, reduction *);

/* Ends the kernel by leaving its first thread's VALUES, and adds a launch at
   AFTER that combines those of all blocks into RECORDS.  */
void reduce_across_blocks (kernel *, ir_node *after, reduction *,
                           ir_node *records);

#endif
