/* Sharing out a grid whose outer axes are short.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_PIECES_H
#define DAVIT_MAP_CPU_PIECES_H

#include "map/cpu/plan.h"

/* The plan for the one loop in PLAN's, if both are axes of the grid that
   starts at OUTERMOST; else null.  */
loop_plan *next_axis (nest *, const ir_node *outermost, const loop_plan *plan);

/* Shares PLAN's loop and its next axes out among threads.  Their plans must
   allow any length.  */
void run_in_pieces (nest *, const loop_plan *plan);

#endif
