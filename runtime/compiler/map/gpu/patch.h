/* A thread's share of a stencil's tile, which it keeps in registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_PATCH_H
#define DAVIT_MAP_GPU_PATCH_H

#include "loop/analysis/stencil.h"
#include "map/gpu/kernel.h"

enum
{
  PATCH_THREADS = 256,
  MOST_POINTS = 32
};

/* A warp's patches lie side by side.  With rows, a block's warps lie one below
   another; without, each has a tile of its own.  */
static inline unsigned
patches_along (const stencil *s, unsigned axis)
{
  return axis == ACROSS ? WARP : s->has_rows ? PATCH_THREADS / WARP : 1;
}

/* A box, as i64 values.  */
typedef struct frame
{
  ir_node *lower[AXES], *upper[AXES];
} frame;

/* Computes IT ahead of the nest.  */
frame emit_frame (nest *, box it);

typedef struct patch
{
  const stencil *stencil;
  kernel *kernel;
  unsigned size[AXES];
  frame tile;
  ir_node *corner[AXES];
  /* For each field, `local's: its elements, and the mask of those stored.  */
  ir_node **cells, **stored;
  ir_node *shared; /* Null until it is needed.  */
} patch;

/* Makes the locals, once the members ahead of them are set.  */
void open_patch (patch *, ir_builder *);

/* The i32 with a bit for each point of the patch that lies in IT.  */
ir_node *mask_within (const patch *, ir_builder *, const frame *it);

/* The address of a field's element, counted from the patch's corner.  */
ir_node *cell_address (const patch *, ir_builder *, unsigned field,
                       const int at[AXES]);

ir_node *load_private (ir_builder *, ir_type, ir_node *address);
void store_private (ir_builder *, ir_node *address, ir_node *value);

typedef void point_action (const patch *, ir_builder *, const int at[AXES],
                           const void *context);

/* Does ACT at each point of MASK.  If it IS_OFTEN_FULL, that case needs no
   test of each.  */
void for_points (const patch *, ir_builder *, ir_node *mask,
                 bool is_often_full, point_action *act, const void *context);

/* The shared memory through which patches of SIZE pass on their rows.  */
unsigned exchanged_bytes (const stencil *, const unsigned size[AXES]);

/* Runs the time steps from FIRST up to END.  */
void run_time_steps (patch *, ir_builder *, ir_node *first, ir_node *end);

#endif
