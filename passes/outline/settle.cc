/* Settling what GCC leaves open in the original loops of an exact kernel.
   SPDX-License-Identifier: GPL-3.0-or-later

   GCC rounds a call of libm correctly if inlining or unrolling shows it the
   arguments, which libm may not; and it swaps the operands of `fmin', which
   decide between two zeros.  A variant cannot know what it will do.  So the
   translation picks an answer, and the original is rewritten to give it too:

     k = 3.3; y = tgamma (k);     =>     y = 2.68343738195576...;
     y = tgamma (i * 3.3);        =>     y = tgamma (i * 3.3 ^ hidden_zero);
     y = fmin (a, b);             =>     y = isnan (b) || a < b ? a : b;  */

#include "passes/outline/settle.h"

#include <gimple-fold.h>
#include <gimplify-me.h>
#include <gimplify.h>

#include "passes/outline/helpers.h"
#include "passes/outline/types.h"
#include "passes/outline/writer.h"

namespace davit
{
namespace
{

/* Constant propagation.  */

/* By SSA name, for one question; null while it is being worked out.  GCC's
   folder takes no context for its callback.  */
std::map<tree, tree> *constants;

tree constant_of (tree operand);

tree
constant_or_self (tree operand)
{
  tree constant = constant_of (operand);
  return constant ? constant : operand;
}

/* What every call passes for PARAMETER, if the unit has them all; or null.  */
tree
constant_argument (tree parameter)
{
  cgraph_node *callee = cgraph_node::get (cfun->decl);
  if (!callee->local || callee->has_aliases_p ()
      || lookup_attribute ("noipa", DECL_ATTRIBUTES (cfun->decl)))
    return NULL_TREE;
  unsigned index
      = list_length (DECL_ARGUMENTS (cfun->decl)) - list_length (parameter);
  tree common = NULL_TREE;
  for (cgraph_edge *call = callee->callers; call; call = call->next_caller)
    {
      function *caller = body_of (call->caller->decl);
      if (!caller || index >= gimple_call_num_args (call->call_stmt))
        return NULL_TREE;
      function_scope scope (caller);
      tree passed = constant_of (gimple_call_arg (call->call_stmt, index));
      if (!passed || (common && !operand_equal_p (common, passed))
          || !useless_type_conversion_p (TREE_TYPE (parameter),
                                         TREE_TYPE (passed)))
        return NULL_TREE;
      common = passed;
    }
  return common;
}

tree
fold_definition (tree name)
{
  gimple *definition = SSA_NAME_DEF_STMT (name);
  if (SSA_NAME_IS_DEFAULT_DEF (name))
    return TREE_CODE (SSA_NAME_VAR (name)) == PARM_DECL
               ? constant_argument (SSA_NAME_VAR (name))
               : NULL_TREE;
  return is_gimple_assign (definition) || is_gimple_call (definition)
             ? gimple_fold_stmt_to_constant (definition, constant_or_self)
             : NULL_TREE;
}

tree
constant_of (tree operand)
{
  if (TREE_CODE (operand) != SSA_NAME || !optimize)
    return CONSTANT_CLASS_P (operand) ? operand : NULL_TREE;
  auto entry = constants->emplace (operand, NULL_TREE);
  tree folded = entry.second ? fold_definition (operand) : NULL_TREE;
  if (folded && CONSTANT_CLASS_P (folded))
    entry.first->second = folded;
  return entry.first->second;
}

/* Concealing.  */

/* A zero that GCC cannot see, made as the current function starts.  One for
   all calls lets it still join a sine and a cosine.  */
tree
hidden_zero ()
{
  tree zero = make_ssa_name (uint64_type_node);
  auto operand = [] (const char *constraint, tree value) {
    vec<tree, va_gc> *list = nullptr;
    vec_safe_push (
        list,
        build_tree_list (
            build_tree_list (
                NULL_TREE, build_string (strlen (constraint) + 1, constraint)),
            value));
    return list;
  };
  gasm *code = gimple_build_asm_vec (
      "", operand ("0", build_zero_cst (uint64_type_node)),
      operand ("=r", zero), nullptr, nullptr);
  SSA_NAME_DEF_STMT (zero) = code;
  gsi_insert_on_edge_immediate (
      single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)), code);
  return zero;
}

/* An expression for the scalar VALUE.  */
tree
conceal_scalar (tree value, tree zero)
{
  tree type = TREE_TYPE (value);
  if (scalar_type (type) == IR_FLONG)
    return build2 (MINUS_EXPR, type, value, build1 (FLOAT_EXPR, type, zero));
  tree bits
      = build_nonstandard_integer_type (tree_to_uhwi (TYPE_SIZE (type)), true);
  return fold_build1 (VIEW_CONVERT_EXPR, type,
                      build2 (BIT_XOR_EXPR, bits,
                              fold_build1 (VIEW_CONVERT_EXPR, bits, value),
                              fold_convert (bits, zero)));
}

tree
evaluate_before (gimple *statement, tree expression)
{
  gimple_stmt_iterator at = gsi_for_stmt (statement);
  return force_gimple_operand_gsi (&at, unshare_expr (expression), true,
                                   NULL_TREE, true, GSI_SAME_STMT);
}

/* Of a call or an assignment.  */
std::vector<tree *>
operands_of (gimple *statement)
{
  std::vector<tree *> operands;
  for (unsigned i = is_gimple_call (statement) ? 3 : 1;
       i < gimple_num_ops (statement); i++)
    operands.push_back (gimple_op_ptr (statement, i));
  return operands;
}

void
conceal (gimple *statement, tree zero)
{
  for (tree *operand : operands_of (statement))
    {
      if (TREE_CODE (*operand) != SSA_NAME
          || POINTER_TYPE_P (TREE_TYPE (*operand)))
        continue;
      std::vector<tree> parts (component_count (TREE_TYPE (*operand)));
      for (unsigned i = 0; i < parts.size (); i++)
        parts[i] = conceal_scalar (component_of (*operand, i), zero);
      *operand = evaluate_before (
          statement, join_components (TREE_TYPE (*operand), parts));
    }
  update_stmt (statement);
}

/* Replacing.  */

void
replace_result (gimple *statement, tree value)
{
  gimple_stmt_iterator at = gsi_for_stmt (statement);
  gassign *copy = gimple_build_assign (gimple_get_lhs (statement), value);
  gimple_set_location (copy, gimple_location (statement));
  unlink_stmt_vdef (statement);
  if (tree memory = gimple_vdef (statement))
    release_ssa_name (memory);
  gsi_replace (&at, copy, false);
}

/* The comparisons are quiet, like the function's.  */
tree
extreme (gimple *statement, tree_code loses)
{
  std::vector<tree *> operands = operands_of (statement);
  tree left = *operands[0], right = *operands[1], type = TREE_TYPE (left);
  auto choose = [&] (tree_code code, tree x, tree if_true, tree if_false) {
    gimple_stmt_iterator at = gsi_for_stmt (statement);
    tree test = make_ssa_name (boolean_type_node),
         chosen = make_ssa_name (type);
    gsi_insert_before (&at, gimple_build_assign (test, code, x, right),
                       GSI_SAME_STMT);
    gsi_insert_before (
        &at, gimple_build_assign (chosen, COND_EXPR, test, if_true, if_false),
        GSI_SAME_STMT);
    return chosen;
  };
  return choose (UNORDERED_EXPR, right, left,
                 choose (loses, left, right, left));
}

void
apply (const open_statement &open, tree &zero)
{
  typedef open_statement::remedy remedy;
  gimple *statement = open.statement;
  switch (open.how)
    {
    case remedy::constant:
      return replace_result (statement, open.value);
    case remedy::exponent:
      gimple_call_set_arg (statement, 1, open.value);
      return update_stmt (statement);
    case remedy::conceal:
      return conceal (statement, zero ? zero : zero = hidden_zero ());
    case remedy::minimum:
      return replace_result (statement, extreme (statement, UNGE_EXPR));
    case remedy::maximum:
      return replace_result (statement, extreme (statement, UNLE_EXPR));
    }
}

} // namespace

tree
known_value (function *fun, tree operand)
{
  std::map<tree, tree> found;
  function_scope scope (fun);
  constants = &found;
  tree constant = constant_of (operand);
  constants = nullptr;
  return constant;
}

void
settle (const std::vector<open_statement> &statements)
{
  std::set<gimple *> done;
  std::map<function *, tree> zeros;
  std::vector<cgraph_node *> changed;
  for (const open_statement &open : statements)
    if (done.insert (open.statement).second)
      {
        function_scope scope (open.fun);
        if (!zeros.count (open.fun))
          changed.push_back (cgraph_node::get (open.fun->decl));
        apply (open, zeros[open.fun]);
      }
  for_each_function (changed, [] (cgraph_node *) { finish_writing (); });
}

} // namespace davit
