/* The names of <davit.h> that the plugin knows.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/intrinsics.h"

namespace davit
{

bool
is_header_name (tree decl)
{
  tree name = decl ? DECL_NAME (decl) : NULL_TREE;
  return name && has_prefix (IDENTIFIER_POINTER (name), "davit_")
         && IDENTIFIER_POINTER (name)[IDENTIFIER_LENGTH (name) - 1] == '_';
}

intrinsic
intrinsic_of (tree function)
{
  static const std::map<std::string, intrinsic> by_name = {
#define DAVIT_INTRINSIC(id, name) { name, intrinsic::id },
#include "plugin/intrinsics.def"
#undef DAVIT_INTRINSIC
  };
  if (!is_header_name (function))
    return intrinsic::none;
  auto found = by_name.find (IDENTIFIER_POINTER (DECL_NAME (function)));
  return found == by_name.end () ? intrinsic::none : found->second;
}

tree
find_intrinsic (intrinsic wanted)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (intrinsic_of (node->decl) == wanted)
      return node->decl;
  return NULL_TREE;
}

std::vector<gcall *>
calls_of (const cgraph_node *caller, intrinsic wanted)
{
  std::vector<gcall *> calls;
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
    if (intrinsic_of (call->callee->decl) == wanted)
      calls.insert (calls.begin (), call->call_stmt);
  return calls;
}

} // namespace davit
