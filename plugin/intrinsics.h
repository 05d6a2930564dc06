/* The names of <davit.h> that the plugin knows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PLUGIN_INTRINSICS_H
#define DAVIT_PLUGIN_INTRINSICS_H

#include "plugin/gcc.h"

namespace davit
{

enum class intrinsic
{
  none,
#define DAVIT_INTRINSIC(id, name) id,
#include "plugin/intrinsics.def"
#undef DAVIT_INTRINSIC
};

/* Whether DECL, which may be null, is private to the header.  */
bool is_header_name (tree decl);

/* FUNCTION may be null.  */
intrinsic intrinsic_of (tree function);

/* The declaration of WANTED, or null if the unit does not use it.  */
tree find_intrinsic (intrinsic wanted);

/* The calls of WANTED that CALLER makes itself.  */
std::vector<gcall *> calls_of (const cgraph_node *caller, intrinsic wanted);

} // namespace davit

#endif
