/* Writing the map of abi/loop-map.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_LOOP_MAP_H
#define DAVIT_PASSES_LOOP_MAP_H

#include "passes/outline/region.h"
#include "plugin/remarks.h"

namespace davit
{

/* Each tells what became of CODE, in the current function.  The last word on a
   line counts.  */
void map_taken (const region &code);
void map_left (const region &code, const obstacle &why);

/* The same for all the loops of the current function, which is no kernel.  */
void map_unmarked ();

/* Labels the current function's instructions, once their order is final.  */
void map_instructions ();

void write_loop_map ();

} // namespace davit

#endif
