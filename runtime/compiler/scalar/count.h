/* Counting loops for an estimate.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_COUNT_H
#define DAVIT_SCALAR_COUNT_H

#include "ir/ir.h"

/* opt_count_loops, but it takes for granted that no counter wraps, and so may
   change what FN does.  */
void count_loops_roughly (ir_function *fn);

/* Whether that could start with LOOP.  It may add dead code ahead of it.  */
bool can_count_roughly (ir_function *fn, ir_node *loop);

#endif
