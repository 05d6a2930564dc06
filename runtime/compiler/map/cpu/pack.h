/* Copying an operand that is used many times into the order of its use.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_PACK_H
#define DAVIT_MAP_CPU_PACK_H

#include "analysis/slice.h"
#include "loop/analysis/nest.h"

/* What VALUE, in the loop COLUMNS, is computed from inside ROWS, which is that
   loop or the one around it.  The loop COLUMNS itself is left out.  */
node_set slice_to_pack (nest *, ir_node *value, ir_node *columns,
                        const ir_node *rows);

/* Whether SLICE needs what LOOP counts or carries.  */
bool walks_with (const node_set *slice, const ir_node *loop);

/* Memory with pages, each of which has a value's LANES elements for each
   iteration of the loops that it walks with.  */
typedef struct panel
{
  ir_node *value, *page_bytes, *memory;
  const ir_node *columns, *rows;
  node_set slice;
  ir_nodes walks; /* From the outermost.  */
  unsigned lanes;
} panel;

typedef VEC (panel) panel_list;

/* A panel for each of VALUES, whose pages are measured at B.  */
panel_list plan_panels (nest *, ir_builder *b, const ir_nodes *values,
                        ir_node *columns, const ir_node *rows, unsigned lanes);

/* Makes room at B for so many PAGES of each, and for no fewer than BYTES.  */
void open_panels (ir_builder *b, panel_list *, unsigned pages, unsigned bytes);

/* Fills one LANE of a PAGE at B, with COUNTER for that of the loop SIDE.
   Returns the innermost loop that does so.  */
ir_node *fill_panel (ir_builder b, const panel *, const ir_node *side,
                     ir_node *counter, ir_node *page, ir_node *lane);

/* Replaces each value by a load from PAGE of its panel, in the lane that is as
   far in as its column is from FIRST, or in the only one if that is null.  No
   panel can be filled after that.  */
void read_panels (ir_function *, const panel_list *, ir_node *page,
                  ir_node *first);

/* Makes each iteration of LOOP copy what LOADS read to a `local' first, and
   points them there.  Vectorising then lays that out lane by lane.  */
void pack_in_lanes (nest *, ir_node *loop, const ir_nodes *loads);

#endif
