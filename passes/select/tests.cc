/* Folding the calls that ask about the selection.
   SPDX-License-Identifier: GPL-3.0-or-later

     _1 = davit_dtype_selected ("add", "Double");
     _2 = (_Bool) _1;                                 =>    nothing
     if (_2 != 0) add_doubles (...);

   GCC would do the rest itself only when it optimises, and too late for the
   kernels in the dead arm.  Only values that come from such a call are
   propagated, so -O0 stays what it was elsewhere.  */

#include "passes/select/unit.h"

#include <gimple-fold.h>
#include <tree-cfg.h>
#include <tree-cfgcleanup.h>

#include "plugin/arguments.h"

namespace davit
{
namespace
{

const char dtype_test[] = "davit_dtype_selected";
const char feature_test[] = "davit_feature_selected";

/* The string that VALUE points to, through copies and constants, or null.  */
const char *
constant_string (tree value)
{
  while (TREE_CODE (value) == SSA_NAME
         && (gimple_assign_single_p (SSA_NAME_DEF_STMT (value))
             || gimple_assign_cast_p (SSA_NAME_DEF_STMT (value))))
    value = gimple_assign_rhs1 (SSA_NAME_DEF_STMT (value));
  if (VAR_P (value))
    value = ctor_for_folding (value);
  if (!value || value == error_mark_node)
    return nullptr;
  STRIP_NOPS (value);
  return POINTER_TYPE_P (TREE_TYPE (value)) ? c_getstr (value) : nullptr;
}

const char *
name_argument (gimple *call, unsigned index)
{
  const char *name = index < gimple_call_num_args (call)
                         ? constant_string (gimple_call_arg (call, index))
                         : nullptr;
  if (name && select_is_name (name))
    return arena_strdup (unit_program ().memory, name);
  error_at (gimple_location (call),
            "argument %u of %qD must be a constant string of printable "
            "characters",
            index + 1, gimple_call_fndecl (call));
  return "?";
}

void
record_when_run (gimple_stmt_iterator *at, const program_test &test)
{
  tree recorded = build_fold_addr_expr (define_variable (
      "davit_recorded", build_zero_cst (char_type_node), false));
  tree name = build_text (test.name);
  insert_hook_call (
      at, test.tag
              ? build_hook_call ("davit_trace_dtype",
                                 { recorded, build_text (test.tag), name })
              : build_hook_call ("davit_trace_feature", { recorded, name }));
}

/* A dtype is whatever the source calls it, so only here can `float' in a file
   be told from a dtype that was meant to go.  */
void
warn_of_other_case (location_t where, const program_test &test)
{
  const select_list *listed = selection_dtypes (&unit_selection (), test.tag);
  if (listed)
    VEC_FOR_EACH (item, listed->items.entries)
      if (strcasecmp (item->name, test.name) == 0)
        warning_at (
            where, 0, "dtype %qs is left out, since %s spells it %qs",
            test.name,
            select_place_text (unit_program ().memory,
                               *static_cast<select_place *> (item->value)),
            item->name);
}

/* The value of the statement at AT if it is a call to fold, or null.  */
tree
evaluate (gimple_stmt_iterator *at, std::vector<program_test> &tests)
{
  gimple *call = gsi_stmt (*at);
  if (is_call_of (call, signature_function))
    return gimple_call_arg (call, 1);

  program_test test;
  if (is_call_of (call, dtype_test))
    test = { name_argument (call, 0), name_argument (call, 1) };
  else if (is_call_of (call, feature_test))
    test = { nullptr, name_argument (call, 0) };
  else
    return NULL_TREE;

  tests.push_back (test);
  const selection *chosen = &unit_selection ();
  bool is_selected = test.tag
                         ? selection_has_dtype (chosen, test.tag, test.name)
                         : selection_has_feature (chosen, test.name);
  if (!is_selected && test.tag)
    warn_of_other_case (gimple_location (call), test);
  if (is_selected && plugin_arguments ().trace)
    record_when_run (at, test);
  return is_selected ? integer_one_node : integer_zero_node;
}

/* Replaces the call at AT by an assignment of VALUE.  */
void
replace_call (gimple_stmt_iterator *at, tree value, std::vector<tree> &known)
{
  gimple *call = gsi_stmt (*at);
  tree result = gimple_call_lhs (call);
  if (result)
    value = fold_convert (TREE_TYPE (result), value);
  if (result && TREE_CODE (result) == SSA_NAME)
    known.push_back (result);
  replace_call_with_value (at, value);
}

/* The constant that NAME is defined as, or null.  */
tree
constant_of (tree name)
{
  if (virtual_operand_p (name) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI (name))
    return NULL_TREE;
  gimple *definition = SSA_NAME_DEF_STMT (name);
  tree value = NULL_TREE;
  if (gphi *phi = dyn_cast<gphi *> (definition))
    value = degenerate_phi_result (phi);
  else if (gimple_assign_single_p (definition))
    value = gimple_assign_rhs1 (definition);
  return value && TREE_CODE (value) == INTEGER_CST ? value : NULL_TREE;
}

/* Substitutes the names in KNOWN that are constants, and goes on with the
   results of their users.  */
void
propagate (std::vector<tree> known)
{
  while (!known.empty ())
    {
      tree name = known.back ();
      known.pop_back ();
      tree value = constant_of (name);
      if (!value)
        continue;
      gimple *user;
      imm_use_iterator users;
      FOR_EACH_IMM_USE_STMT (user, users, name)
        {
          tree result = gimple_get_lhs (user);
          if (result && TREE_CODE (result) == SSA_NAME)
            known.push_back (result);
        }
      replace_uses_by (name, value);
    }
}

/* The temporaries that are constants and still used.  A branch that goes can
   leave one, as in `ok = n && davit_feature_selected ("f")'.  */
std::vector<tree>
constant_temporaries ()
{
  std::vector<tree> found;
  unsigned version;
  tree name;
  FOR_EACH_SSA_NAME (version, name, cfun)
    if ((!SSA_NAME_VAR (name) || DECL_ARTIFICIAL (SSA_NAME_VAR (name)))
        && constant_of (name) && !has_zero_uses (name))
      found.push_back (name);
  return found;
}

void
fold_function (std::vector<program_test> &tests)
{
  std::vector<tree> known;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
         gsi_next (&at))
      if (tree value = evaluate (&at, tests))
        replace_call (&at, value, known);
  finish_changing_calls ();
  do
    {
      propagate (known);
      cleanup_tree_cfg ();
      known = constant_temporaries ();
    }
  while (!known.empty ());
  finish_changing_calls ();
}

bool
asks_anything (const cgraph_node *function)
{
  for (cgraph_edge *edge = function->callees; edge; edge = edge->next_callee)
    for (const char *name : { dtype_test, feature_test, signature_function })
      if (is_call_of (edge->call_stmt, name))
        return true;
  return false;
}

} // namespace

tests_by_function
fold_tests ()
{
  tests_by_function all;
  cgraph_node *function;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (function)
    if (asks_anything (function))
      {
        std::vector<program_test> tests;
        push_cfun (function->get_fun ());
        fold_function (tests);
        pop_cfun ();
        if (!tests.empty ())
          all[function->decl] = tests;
      }
  return all;
}

} // namespace davit
