/* Working out what a whole function reads and writes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_FOOTPRINT_H
#define DAVIT_PASSES_FOOTPRINT_H

#include "plugin/gcc.h"

namespace davit
{

/* The parts of a davit_footprint.  */
struct function_footprint
{
  std::string code;          /* Empty if the function may do anything.  */
  std::vector<tree> objects; /* Addresses.  */
};

/* The current function's.  It and its helpers need their loops in normal form.
   Changes nothing in them.  */
function_footprint find_footprint ();

/* The room that an argument of TYPE takes among those of a footprint, or -1 if
   that varies.  */
int64_t packed_bytes (tree type);

} // namespace davit

#endif
