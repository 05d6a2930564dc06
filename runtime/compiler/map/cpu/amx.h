/* Leaving a tile's sums to AMX.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_AMX_H
#define DAVIT_MAP_CPU_AMX_H

#include "abi/variant.h"
#include "map/cpu/dots.h"
#include "map/cpu/pack.h"

/* Whether the target's tiles can take the SUMS in COLUMNS, and would gain.  */
bool suits_amx (nest *, const ir_node *rows, const ir_node *columns,
                const dot_loops *sums);

/* What the tiles have done of a loop over words.  */
typedef struct head_start
{
  ir_node *loop, *count;
  ir_nodes squares; /* Of sums, for the loop's first results.  */
} head_start;

/* Has them work at B on LOOP, which was made of SUM: on all the pages OF_ROWS,
   and on one PAGE of those OF_STRIPS.  They do nothing if an operand is not
   there.  */
head_start start_with_amx (nest *, ir_builder *b, const dot_loop *sum,
                           ir_node *loop, const panel_list *of_rows,
                           const panel_list *of_strips, ir_node *page);

/* Makes the loop go on from there, in the square's ROW, and as far in as the
   counter of COLUMNS is from FIRST.  It must have read its panels.  */
void resume_after_amx (nest *, const head_start *, ir_node *row,
                       const ir_node *columns, ir_node *first);

#endif
