/* The part of a loop that must run in order, whatever is done to the rest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_OUTLINE_CYCLE_H
#define DAVIT_OUTLINE_CYCLE_H

#include "analysis/slice.h"

/* The nodes of the `for' LOOP that lie on a cycle of dependences through its
   iterations, but for cycles that can be regrouped.  It leaves out what only
   the addresses of a run could show.  */
node_set serial_cycles (arena *, ir_node *loop);

/* The loads inside LOOP that VALUE depends on.  */
ir_nodes loads_behind (arena *, ir_node *value, const ir_node *loop);

bool is_innermost (const ir_node *loop);

#endif
