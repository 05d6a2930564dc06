/* Adding statements and branches to the current function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/writer.h"

#include <cfghooks.h>
#include <gimplify-me.h>
#include <gimplify.h>
#include <tree-into-ssa.h>

namespace davit
{

void
writer::add (gimple *statement) const
{
  gimple_set_location (statement, UNKNOWN_LOCATION);
  silence_warnings (statement);
  gimple_set_location (statement, location);
  gimple_stmt_iterator end = gsi_last_bb (block);
  gsi_insert_after (&end, statement, GSI_NEW_STMT);
}

tree
writer::evaluate (tree expression) const
{
  gimple_seq statements = nullptr;
  tree value = force_gimple_operand (unshare_expr (expression), &statements,
                                     true, NULL_TREE);
  for (gimple_stmt_iterator at = gsi_start (statements); !gsi_end_p (at);)
    {
      gimple *statement = gsi_stmt (at);
      gsi_remove (&at, false);
      add (statement);
    }
  return value;
}

tree
writer::compute (tree_code code, tree type, tree first, tree second,
                 tree third) const
{
  tree result = make_ssa_name (type);
  add (gimple_build_assign (result, code, first, second, third));
  return result;
}

tree
writer::convert (tree type, tree value) const
{
  if (useless_type_conversion_p (type, TREE_TYPE (value)))
    return value;
  return CONSTANT_CLASS_P (value) ? fold_convert (type, value)
                                  : compute (NOP_EXPR, type, value);
}

tree
writer::call (tree function, const std::vector<tree> &arguments) const
{
  auto_vec<tree> operands;
  for (tree argument : arguments)
    operands.safe_push (unshare_expr (argument));
  gcall *statement = gimple_build_call_vec (function, operands);
  tree type = TREE_TYPE (TREE_TYPE (function));
  tree result = VOID_TYPE_P (type) ? NULL_TREE : make_ssa_name (type);
  gimple_call_set_lhs (statement, result);
  add (statement);
  return result;
}

void
writer::store (tree place, tree value) const
{
  add (gimple_build_assign (unshare_expr (place), value));
}

writer
writer::branch (tree_code code, tree left, tree right) const
{
  add (gimple_build_cond (code, left, right, NULL_TREE, NULL_TREE));
  if (single_succ_p (block))
    single_succ_edge (block)->flags = EDGE_FALSE_VALUE;
  writer taken = new_block ();
  make_edge (block, taken.block, EDGE_TRUE_VALUE);
  /* GCC would believe that the old edge is still always taken.  */
  for (edge way : block->succs)
    way->probability = profile_probability::uninitialized ();
  return taken;
}

/* Not zero: GCC would spread that to the loops that the branch rejoins, and
   put them in the cold section.  */
writer
writer::rare_branch (tree_code code, tree left, tree right) const
{
  tree type = long_integer_type_node, zero = build_zero_cst (type);
  REAL_VALUE_TYPE probability;
  real_from_string (&probability, "0.9999");
  tree holds
      = call (builtin_decl_explicit (BUILT_IN_EXPECT_WITH_PROBABILITY),
              { convert (type, compute (code, boolean_type_node, left, right)),
                zero, build_real (double_type_node, probability) });
  return branch (NE_EXPR, holds, zero);
}

writer
writer::new_block () const
{
  basic_block fresh = create_empty_bb (block);
  add_bb_to_loop (fresh, block->loop_father);
  return { fresh, location };
}

edge
writer::go_to (basic_block target) const
{
  return make_single_succ_edge (block, target, EDGE_FALLTHRU);
}

void
finish_writing ()
{
  calculate_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  fix_loop_structure (nullptr);
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

} // namespace davit
