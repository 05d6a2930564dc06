/* Helpers: the functions of this unit that a kernel calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_HELPERS_H
#define DAVIT_PASSES_OUTLINE_HELPERS_H

#include "plugin/gcc.h"

namespace davit
{

/* Makes FUN the current function while it lives.  */
class function_scope
{
public:
  explicit function_scope (function *fun) { push_cfun (fun); }
  ~function_scope () { pop_cfun (); }
  function_scope (const function_scope &) = delete;
  function_scope &operator= (const function_scope &) = delete;
};

/* The kernels that this unit defines, in the order of the source.  */
std::vector<cgraph_node *> defined_kernels ();

/* The body that this unit has for CALLEE, or null.  An intrinsic has none.  */
function *body_of (tree callee);

/* Whether another definition of CALLEE may be the one that runs.  */
bool is_interposable (tree callee);

/* Whether CALLEE, which has a body, calls itself directly.  */
bool is_recursive (tree callee);

/* The functions with a body that CALLER itself calls.  */
std::vector<cgraph_node *> called_helpers (const cgraph_node *caller);

/* ROOTS, and every function with a body that they call or take the address
   of, directly or not.  */
std::vector<cgraph_node *> with_helpers (std::vector<cgraph_node *> roots);

/* Runs ACTION on each of NODES, as the current function.  It may add more.  */
void for_each_function (const std::vector<cgraph_node *> &nodes,
                        const std::function<void (cgraph_node *)> &action);

/* Runs ACTION while the loops of KERNELS and their helpers have preheaders
   and single latches.  */
void with_normal_loops (const std::vector<cgraph_node *> &kernels,
                        const std::function<void ()> &action);

/* Whether CALLEE is no kernel, and it or a helper of it has a loop.  */
bool is_looping_helper (tree callee);

/* The calls in BLOCK of kernels that are one plain loop each, where those
   follow each other and pass an array on.  One region can fuse them.  */
std::set<gimple *> chained_calls (basic_block block);

/* The statements of BLOCK that do something, so not those that only -g adds,
   nor PHIs.  */
std::vector<gimple *> statements_of (basic_block block);

/* The PHIs of BLOCK but for that of memory.  */
std::vector<gphi *> phis_of (basic_block block);

/* The statements and PHIs that use the SSA name NAME, but for those that only
   -g adds.  Their order is not fixed.  */
std::vector<gimple *> users_of (tree name);

} // namespace davit

#endif
