/* Following the common paths through a function's machine code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MATH_LIFT_PATHS_H
#define DAVIT_MATH_LIFT_PATHS_H

#include "math/lift/term.h"

/* Sets the graph's result and IS_LOST, from the function at the offset ENTRY
   that takes COUNT arguments of TYPE.  The paths are those that the graph's
   samples take.  False if there are none.  */
bool follow_paths (graph *, uint64_t entry, ir_type type, unsigned count);

#endif
