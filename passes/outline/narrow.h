/* Narrowing 64-bit arithmetic in the loops that stay in the object.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_NARROW_H
#define DAVIT_PASSES_OUTLINE_NARROW_H

#include "plugin/gcc.h"

namespace davit
{

/* Narrows the loops of KERNEL, the current function.  They must be in normal
   form, and have no polls yet, which would hide where counters start.  */
void narrow_kernel (cgraph_node *kernel);

} // namespace davit

#endif
