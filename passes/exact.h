/* Keeping GCC from changing the floating-point results of exact kernels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_EXACT_H
#define DAVIT_PASSES_EXACT_H

#include "plugin/gcc.h"

namespace davit
{

/* Whether the machine code of NODE will compute as its IR does, or need not.
 */
bool has_one_answer (cgraph_node *node);

} // namespace davit

#endif
