/* The bytes of an array that some code is sure to write.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_FILLS_H
#define DAVIT_LOOP_ANALYSIS_FILLS_H

#include "loop/analysis/nest.h"

/* Runs of bytes from one base.  Each ends ahead of its UPPER, and is empty if
   that is below its LOWER.  */
typedef VEC (interval) fill_list;

/* FILLS and MORE, with runs that adjoin made one.  */
fill_list join_fills (nest *, fill_list fills, fill_list more);

/* What NODE writes from BASE whenever it runs; what all of BLOCK does.  */
fill_list fills_of_node (nest *, const ir_node *node, const ir_node *base);
fill_list fills_of_block (nest *, const ir_block *block, const ir_node *base);

/* What the iterations of LOOP before the present one have written.  */
fill_list earlier_fills (nest *, const ir_node *loop, const ir_node *base);

/* FILLS, which are those of some iteration of LOOP, for its last.  */
fill_list last_fills (nest *, const ir_node *loop, fill_list fills);

/* Finds the bytes that STORE alone fills without a gap in the whole nest.  */
bool find_filled (nest *, const memory_access *store, interval *filled);

#endif
