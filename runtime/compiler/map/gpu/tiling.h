/* A contraction, and the shape of its tiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_TILING_H
#define DAVIT_MAP_GPU_TILING_H

#include "map/gpu/contraction.h"

enum
{
  ROWS,
  COLUMNS,
  SIDES,

  SIDE_THREADS = 16,
  THREADS = SIDE_THREADS * SIDE_THREADS,
  MAX_SIDE = 8, /* Of one thread's tile.  */
  MAX_OPERANDS = 4
};

/* A load of the serial loop.  */
typedef struct operand
{
  ir_node *load;
  unsigned side;    /* That it depends on.  */
  bool along_depth; /* It walks along memory in the serial loop.  */
  ir_node *slabs;   /* Two, in shared memory.  */
  unsigned pitch;   /* Elements from one depth to the next there.  */
} operand;

typedef struct tiling
{
  nest *nest;
  ir_node *loops[SIDES], *sum;
  operand operands[MAX_OPERANDS];
  unsigned operand_count, widest;

  ir_node *thread;
  unsigned side[SIDES], run[SIDES], depth;
  ir_node *corner[SIDES], *position[SIDES];
  ir_node *last_row;
} tiling;

/* For a band that share_in_tiles has shared.  Takes K's shared memory.  */
tiling plan_tiling (kernel *k, const band *);

#endif
