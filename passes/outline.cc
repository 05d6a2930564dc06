/* Outlining the loops of kernels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc.h"

#include "passes/passes.h"
#include "plugin/kernel.h"

namespace davit
{

void
outline_kernels ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (dump_file && is_kernel (node->decl))
      fprintf (dump_file, "kernel %s\n", node->name ());
}

} // namespace davit
