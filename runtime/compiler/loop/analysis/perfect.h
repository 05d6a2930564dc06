/* Perfectly nested pairs of loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_ANALYSIS_PERFECT_H
#define DAVIT_LOOP_ANALYSIS_PERFECT_H

#include "loop/analysis/nest.h"

/* The one loop in OUTER, if all else there is cheap and could be done inside
   it instead, and neither carries anything; else null.  */
ir_node *perfect_inner (nest *, const ir_node *outer);

/* Whether INNER's iterations stay independent across those of OUTER.  */
bool is_parallel_throughout (nest *, const ir_node *outer,
                             const ir_node *inner);

/* How many iterations of COLUMNS, the perfect inner loop of ROWS, a row must
   lag behind the one before it.  Negative if no small number will do.  */
int find_skew (nest *, const ir_node *rows, const ir_node *columns);

#endif
