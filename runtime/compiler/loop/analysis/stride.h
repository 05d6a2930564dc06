/* How an access moves from one iteration of a loop to the next.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_STRIDE_H
#define DAVIT_LOOP_ANALYSIS_STRIDE_H

#include "loop/analysis/nest.h"

/* Whether VALUE depends on what LOOP counts or carries.  */
bool moves_with (nest *, ir_node *value, const ir_node *loop);

/* The bytes that A moves from one iteration of LOOP to the next, with the
   loops inside standing still; null if they are not even.  From row to row of
   a table, it is an atom that stands for some long way.  */
const poly *stride_in (nest *, const memory_access *a, const ir_node *loop);

/* Whether A is at the same place throughout each run of LOOP.  */
bool stands_still (nest *, const memory_access *a, const ir_node *loop);

/* Whether A goes from row to row in its own loop, and along the rows in the
   outer loop COLUMNS.  */
bool walks_down_column (nest *, const memory_access *a,
                        const ir_node *columns);

/* 1 or -1 if A goes to the next or the previous element in each iteration of
   the loop just around it; else 0.  */
int walk_direction (nest *, const memory_access *a);

/* Whether A is always *STEPS iterations ahead of STORE, on the same walk.  */
bool walks_ahead_of (nest *, const memory_access *a,
                     const memory_access *store, int64_t *steps);

#endif
