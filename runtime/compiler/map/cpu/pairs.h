/* Taking the terms of an integer contraction two at a time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_PAIRS_H
#define DAVIT_MAP_CPU_PAIRS_H

#include "map/vector/lanes.h"

/* The loops in VIEW's that do nothing but sum products of short integers, one
   from ROWS and one from the columns.  */
ir_nodes pairable_sums (const lane_view *view, const ir_node *rows);

/* Puts a loop over pairs ahead of SUM, which keeps an odd last iteration.  */
void sum_in_pairs (nest *, ir_node *sum);

#endif
