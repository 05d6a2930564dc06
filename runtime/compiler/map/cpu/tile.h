/* Register tiles, with packed operands.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_TILE_H
#define DAVIT_MAP_CPU_TILE_H

#include "map/vector/lanes.h"

/* The loads in the inner loops of VIEW's loop that every iteration of ROWS,
   the loop just around it, makes alike.  Empty unless the two are the sides of
   a contraction, and can be tiled.  */
access_list packable_loads (const lane_view *view, const ir_node *rows);

/* Copies what LOADS read in COLUMNS to panels that B makes, LANES elements
   for each iteration of the loops inside, and points the loads there.  COLUMNS
   runs within LANES of FIRST, and the copying, at B, from there to END.  Adds
   the loops that copy, which are still scalar, to COPIERS.  */
void pack_loads (nest *, ir_builder *b, const access_list *loads,
                 ir_node *columns, ir_node *first, ir_node *end,
                 unsigned lanes, ir_nodes *copiers);

/* The loads of VIEW's loop whose lanes lie apart, and which a loop inside it
   makes again and again.  */
access_list repeated_loads (const lane_view *view);

/* Makes each iteration of LOOP copy what LOADS read to a `local' first, and
   points them there.  Vectorising then lays that out lane by lane.  */
void pack_in_lanes (nest *, ir_node *loop, const access_list *loads);

typedef struct tile_plan
{
  unsigned rows, lanes;
  access_list packed;
  bool for_threads; /* Make enough pieces for all of them.  */
} tile_plan;

/* Replaces ROWS and the loop COLUMNS in it by a loop over independent pieces,
   which it returns.  */
ir_node *tile (nest *, ir_node *rows, ir_node *columns, const tile_plan *);

#endif
