/* Register tiles, with packed operands.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_TILE_H
#define DAVIT_MAP_CPU_TILE_H

#include "map/vector/lanes.h"

typedef struct tile_plan
{
  unsigned rows, lanes;
  bool for_threads; /* Make enough pieces for all of them.  */
  /* Blocks of rows, and strips, then have the side of its squares.  */
  bool uses_amx;
} tile_plan;

/* Whether a row that a tile lacks can do another's work again, all but the
   stores.  All rows then have one mask.  */
bool rows_can_repeat (nest *, const ir_node *rows, const ir_node *columns);

/* Replaces ROWS and the loop COLUMNS in it by a loop over independent pieces,
   which it returns.  */
ir_node *tile (nest *, ir_node *rows, ir_node *columns, const tile_plan *);

#endif
