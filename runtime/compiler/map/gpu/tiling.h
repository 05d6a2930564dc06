/* A contraction, and the shape of its tiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_TILING_H
#define DAVIT_MAP_GPU_TILING_H

#include "abi/mma.h"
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

/* A load of the serial loop; for tensor cores, a factor.  */
typedef struct operand
{
  ir_node *load;
  ir_type type;     /* Of an element of its slabs.  */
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
  bool has_tensor_cores;
  enum davit_mma form;
  unsigned parts; /* The terms in an element of a slab.  */

  ir_node *thread;
  unsigned side[SIDES], run[SIDES], depth;
  ir_node *corner[SIDES], *position[SIDES];
  ir_node *last_row;
} tiling;

/* For a band that share_in_tiles has shared.  Takes K's shared memory.  */
tiling plan_tiling (kernel *k, const band *, bool with_tensor_cores);

/* The address of an element of slab number WHICH.  */
ir_node *in_slab (const tiling *, ir_builder *, const operand *,
                  ir_node *which, ir_node *down, ir_node *across);

#endif
