/* The entry points of the plugin's passes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_PASSES_H
#define DAVIT_PASSES_PASSES_H

namespace davit
{

#define DAVIT_PASS(function, name, after) void function ();
#include "passes/passes.def"
#undef DAVIT_PASS

} // namespace davit

#endif
