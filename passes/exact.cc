/* Keeping GCC from changing the floating-point results of exact kernels.
   SPDX-License-Identifier: GPL-3.0-or-later

     y[i] = a * x[i] + y[i];     stays a multiplication and an addition,
                                 under -mfma too
     y[i] = x[i] / d;            stays a division, under -freciprocal-math too

   A variant computes as the source says, and results must not shift when its
   compile finishes.  So an exact kernel and its helpers lose the options that
   let GCC do otherwise.

   Inlined code takes the options of its caller.  Where those are loose, the
   kernel is kept out of line; one that must be inlined passes its options on
   to its callers instead.  */

#include "passes/exact.h"

#include <internal-fn.h>
#include <tree-cfg.h>

#include "passes/outline/helpers.h"
#include "passes/passes.h"
#include "plugin/kernel.h"

namespace davit
{
namespace
{

bool
has_attribute (const cgraph_node *node, const char *name)
{
  return lookup_attribute (name, DECL_ATTRIBUTES (node->decl));
}

/* Clones are made later; and with LTO, the link may ask for another CPU.  */
bool
may_have_fma (cgraph_node *node)
{
  function_scope scope (body_of (node->decl));
  return flag_generate_lto || has_attribute (node, "target_clones")
         || has_attribute (node, "omp declare simd")
         || direct_internal_fn_supported_p (IFN_FMA, double_type_node,
                                            OPTIMIZE_FOR_BOTH);
}

bool
is_loose (cgraph_node *node)
{
  tree decl = node->decl;
  return opt_for_fn (decl, flag_unsafe_math_optimizations)
         || opt_for_fn (decl, flag_reciprocal_math)
         || opt_for_fn (decl, flag_finite_math_only)
         || !opt_for_fn (decl, flag_signed_zeros)
         || (opt_for_fn (decl, flag_fp_contract_mode) != FP_CONTRACT_OFF
             && may_have_fma (node));
}

std::vector<cgraph_node *>
functions_that (bool (*holds) (cgraph_node *))
{
  std::vector<cgraph_node *> found;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (body_of (node->decl) && holds (node))
      found.push_back (node);
  return found;
}

/* The statements and PHIs of NODES that give floats.  */
std::vector<gimple *>
float_statements (const std::vector<cgraph_node *> &nodes)
{
  std::vector<gimple *> found;
  unsigned i;
  tree name;
  for (cgraph_node *node : nodes)
    FOR_EACH_SSA_NAME (i, name, body_of (node->decl))
      if (FLOAT_TYPE_P (TREE_TYPE (name)))
        found.push_back (SSA_NAME_DEF_STMT (name));
  return found;
}

/* Options.  */

void
change_options (tree function, void (*change) (gcc_options &))
{
  tree before = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function);
  gcc_options options = global_options, given = global_options_set;
  cl_optimization_restore (
      &options, &given,
      TREE_OPTIMIZATION (before ? before : optimization_default_node));
  change (options);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (function)
      = build_optimization_node (&options, &given);
}

void
tighten (gcc_options &options)
{
  options.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
  options.x_flag_unsafe_math_optimizations = false;
  options.x_flag_associative_math = false;
  options.x_flag_reciprocal_math = false;
  options.x_flag_finite_math_only = false;
  options.x_flag_signed_zeros = true;
}

/* An `inline' function of C may have no definition but this one.  */
bool
must_be_inlined (const cgraph_node *node)
{
  return has_attribute (node, "always_inline") || DECL_EXTERNAL (node->decl);
}

/* Adds to HOSTS the functions that the code of NODE is sure to end up in.  */
void
add_hosts (cgraph_node *node, std::vector<cgraph_node *> &hosts)
{
  if (std::count (hosts.begin (), hosts.end (), node))
    return;
  hosts.push_back (node);
  if (must_be_inlined (node))
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
      add_hosts (call->caller, hosts);
}

/* With LTO, whether the code of HOST, one of HOSTS, could be inlined into
   another unit.  */
bool
may_leave_unit (cgraph_node *host, const std::vector<cgraph_node *> &hosts)
{
  for (cgraph_edge *call = host->callers; call; call = call->next_caller)
    if (!std::count (hosts.begin (), hosts.end (), call->caller))
      return true;
  return TREE_PUBLIC (host->decl) || host->address_taken
         || host->has_aliases_p ();
}

void
keep_from_loose_callers (const std::vector<cgraph_node *> &hosts)
{
  std::vector<cgraph_node *> reached
      = with_helpers (functions_that (is_loose));
  for (cgraph_node *host : hosts)
    if (!must_be_inlined (host)
        && ((flag_generate_lto && may_leave_unit (host, hosts))
            || (host->address_taken && !reached.empty ())
            || std::count (reached.begin (), reached.end (), host)))
      DECL_UNINLINABLE (host->decl) = 1;
}

/* Before GCC 13 the vectoriser fuses a product with sums and differences that
   alternate, whatever -ffp-contract says.  */

bool
is_product (const gimple *statement)
{
  return is_gimple_assign (statement)
         && gimple_assign_rhs_code (statement) == MULT_EXPR;
}

bool
is_complex_product (const gimple *statement)
{
  return is_product (statement)
         && COMPLEX_FLOAT_TYPE_P (TREE_TYPE (gimple_assign_lhs (statement)));
}

void
parenthesise_products (cgraph_node *node)
{
  for (gimple *product : float_statements ({ node }))
    if (is_product (product) && !is_complex_product (product)
        && !stmt_ends_bb_p (product))
      {
        tree result = gimple_assign_lhs (product);
        gimple_assign_set_lhs (product, make_ssa_name (TREE_TYPE (result)));
        update_stmt (product);
        gimple_stmt_iterator at = gsi_for_stmt (product);
        gsi_insert_after (&at,
                          gimple_build_assign (result, PAREN_EXPR,
                                               gimple_assign_lhs (product)),
                          GSI_SAME_STMT);
      }
}

/* GCC takes a complex product apart too late for parentheses.  */
void
keep_vectoriser_from_fusing (const std::vector<cgraph_node *> &exact)
{
  if (DAVIT_GCC_MAJOR >= 13 || functions_that (may_have_fma).empty ())
    return;
  for_each_function (exact, parenthesise_products);
  for (cgraph_node *node : exact)
    {
      std::vector<gimple *> all = float_statements (with_helpers ({ node }));
      if (std::any_of (all.begin (), all.end (), is_complex_product))
        change_options (node->decl, [] (gcc_options &options) {
          options.x_flag_tree_loop_vectorize = false;
          options.x_flag_tree_slp_vectorize = false;
        });
    }
}

} // namespace

bool
has_one_answer (cgraph_node *node)
{
  std::vector<cgraph_node *> all = with_helpers ({ node });
  return is_kernel (node->decl) || options_of_kernel (node->decl).relaxed
         || std::none_of (all.begin (), all.end (), [] (cgraph_node *each) {
              return is_loose (each) || may_have_fma (each);
            });
}

void
keep_kernels_exact ()
{
  std::vector<cgraph_node *> hosts;
  for (cgraph_node *kernel : defined_kernels ())
    if (!options_of_kernel (kernel->decl).relaxed
        && !float_statements (with_helpers ({ kernel })).empty ())
      add_hosts (kernel, hosts);
  if (hosts.empty ())
    return;

  /* No region takes in a relaxed kernel, so that may stay as it is.  */
  std::vector<cgraph_node *> exact;
  for (cgraph_node *node : with_helpers (hosts))
    if (!options_of_kernel (node->decl).relaxed
        || std::count (hosts.begin (), hosts.end (), node))
      exact.push_back (node);
  if (flag_generate_lto || !functions_that (is_loose).empty ())
    for (cgraph_node *node : exact)
      change_options (node->decl, tighten);
  keep_from_loose_callers (hosts);
  keep_vectoriser_from_fusing (exact);
}

} // namespace davit
