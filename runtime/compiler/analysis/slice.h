/* Slices: what depends on a value, and what a value depends on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_ANALYSIS_SLICE_H
#define DAVIT_ANALYSIS_SLICE_H

#include "analysis/edit.h"
#include "analysis/premise.h"

/* A set of nodes.  Start it as { ARENA }.  */
typedef ir_map node_set;

static inline bool
set_has (const node_set *set, const ir_node *node)
{
  return ir_map_get (set, node);
}

static inline void
set_add (node_set *set, ir_node *node)
{
  ir_map_put (set, node, node);
}

/* Adds to TAINTED each node in BLOCK that uses one in it.  A control node is
   tainted if its condition, its bounds or its `go_on' is; then so are its
   results and carried values, but not its counter or its contents.  Memory
   passes nothing on.  */
void spread_taint (node_set *tainted, const ir_block *block);

/* Whether an address in LOOP follows from any of so many VALUES.  */
bool leads_to_address (arena *, unsigned count, ir_node *const *values,
                       const ir_node *loop);

/* What may differ between two iterations of LOOP, a `for'.  */
node_set varying_in (arena *, const ir_node *loop);

/* Adds to NEEDED what VALUE is computed from inside SCOPE, and the control
   nodes around those.  Memory passes nothing on.  */
void add_slice (node_set *needed, ir_node *value, const ir_node *scope);

/* Copies the nodes of BLOCK that are in NEEDED, which add_slice made, with
   only the results and carried values that are.  */
void clone_slice (ir_builder *, const ir_block *block, const node_set *needed,
                  ir_map *map);

/* The same for one LOOP.  Returns its copy.  */
ir_node *clone_loop_slice (ir_builder *, ir_node *loop, const node_set *needed,
                           ir_map *map);

/* The values, undefs aside, that VALUE may be a copy of, through selects,
   branches and loops inside SCOPE.  Adds the copies on the way to COPIES.  */
ir_nodes find_sources (ir_node *value, const ir_node *scope, node_set *copies);

/* Adds a copy of the `for' LOOP with other bounds.  */
ir_node *clone_between (ir_builder *, const ir_node *loop, ir_node *lower,
                        ir_node *upper);

/* Makes LOOP give way to a copy of itself, which is returned, where CONDITION
   holds.  They are then the second and the first arm of a branch.  */
ir_node *version_loop (ir_function *, ir_node *loop, ir_node *condition);

/* Cuts LOOP, a `for' whose iterations are all alike, to its first.  */
void run_at_most_once (ir_function *, ir_node *loop);

#endif
