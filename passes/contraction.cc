/* Keeping GCC from fusing the multiplications and additions of exact kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

     y[i] = a * x[i] + y[i];     stays a multiplication and an addition,
                                 under -mfma too

   A variant does not fuse them, and results must not shift when its compile
   finishes.  So an exact kernel and its helpers get -ffp-contract=off.

   Inlined code takes the options of its caller.  Where that could fuse, the
   kernel is kept out of line; one that must be inlined passes the option on
   to its callers instead.  */

#include "passes/outline/helpers.h"

#include <internal-fn.h>

#include "passes/passes.h"
#include "plugin/kernel.h"

namespace davit
{
namespace
{

bool
may_fuse (cgraph_node *node)
{
  function_scope scope (body_of (node->decl));
  /* With LTO, the link may ask for another CPU, or bring callers that do.  */
  return flag_fp_contract_mode != FP_CONTRACT_OFF
         && (flag_generate_lto
             || direct_internal_fn_supported_p (IFN_FMA, double_type_node,
                                                OPTIMIZE_FOR_BOTH));
}

bool
anything_may_fuse ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (body_of (node->decl) && may_fuse (node))
      return true;
  return flag_generate_lto;
}

bool
computes_with_floats (const std::vector<cgraph_node *> &nodes)
{
  unsigned i;
  tree name;
  for (cgraph_node *node : nodes)
    FOR_EACH_SSA_NAME (i, name, body_of (node->decl))
      if (FLOAT_TYPE_P (TREE_TYPE (name)))
        return true;
  return false;
}

void
forbid_fusing (tree function)
{
  tree before = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function);
  gcc_options options = global_options, given = global_options_set;
  cl_optimization_restore (
      &options, &given,
      TREE_OPTIMIZATION (before ? before : optimization_default_node));
  options.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function)
      = build_optimization_node (&options, &given);
}

/* Sees to it that NODE's code keeps its options, wherever it ends up.  */
void
contain (cgraph_node *node, std::set<cgraph_node *> &seen)
{
  if (!seen.insert (node).second)
    return;
  forbid_fusing (node->decl);
  if (!lookup_attribute ("always_inline", DECL_ATTRIBUTES (node->decl)))
    DECL_UNINLINABLE (node->decl) = 1;
  else
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
      contain (call->caller, seen);
}

} // namespace

void
keep_kernels_exact ()
{
  std::vector<cgraph_node *> exact;
  for (cgraph_node *kernel : defined_kernels ())
    if (!options_of_kernel (kernel->decl).relaxed
        && computes_with_floats (with_helpers ({ kernel })))
      exact.push_back (kernel);
  if (exact.empty () || !anything_may_fuse ())
    return;

  std::set<cgraph_node *> seen;
  for (cgraph_node *kernel : exact)
    contain (kernel, seen);
  for (cgraph_node *node : with_helpers (exact))
    forbid_fusing (node->decl);
}

} // namespace davit
