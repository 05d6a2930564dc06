/* Which values of a contraction are worth packing.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_OPERANDS_H
#define DAVIT_MAP_CPU_OPERANDS_H

#include "map/vector/lanes.h"

/* Whether ROWS and VIEW's loop, just inside it, are the sides of a
   contraction, and may run in tiles.  */
bool can_tile (const lane_view *view, const ir_node *rows);

/* The operands that every row has alike: loads in the inner loops, or the
   floats, words and sums that are made of such loads alone.  */
ir_nodes shared_by_rows (const lane_view *, const ir_node *rows);

/* Those that every column has alike: what takes more than a load, or
   LOADS_TOO.  */
ir_nodes shared_by_columns (const lane_view *, const ir_node *rows,
                            bool loads_too);

/* The loads of VIEW's loop whose lanes lie apart, and which a loop inside it
   makes again and again.  */
ir_nodes repeated_loads (const lane_view *view);

#endif
