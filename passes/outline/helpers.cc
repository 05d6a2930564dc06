/* Helpers: the functions of this unit that a kernel calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/helpers.h"

#include <tree-cfg.h>
#include <varasm.h>

#include "plugin/intrinsics.h"
#include "plugin/kernel.h"

namespace davit
{
namespace
{

/* The functions that NODE calls, or takes the address of.  */
std::vector<cgraph_node *>
mentioned_functions (cgraph_node *node)
{
  std::vector<cgraph_node *> found;
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    found.push_back (call->callee);
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_reference (i, reference); i++)
    if (cgraph_node *target = dyn_cast<cgraph_node *> (reference->referred))
      found.push_back (target);
  return found;
}

bool
calls_plain_sweep (gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  function *fun = callee ? body_of (callee) : nullptr;
  if (!fun || !is_kernel (fun->decl) || is_interposable (callee)
      || stmt_ends_bb_p (statement) || cgraph_node::get (fun->decl)->callees)
    return false;
  const class loop *sweep = loops_for_fn (fun)->tree_root->inner;
  return sweep && !sweep->next && !sweep->inner;
}

bool
share_a_pointer (const gimple *first, const gimple *second)
{
  for (unsigned i = 0; i < gimple_call_num_args (first); i++)
    for (unsigned j = 0; j < gimple_call_num_args (second); j++)
      if (POINTER_TYPE_P (TREE_TYPE (gimple_call_arg (first, i)))
          && operand_equal_p (gimple_call_arg (first, i),
                              gimple_call_arg (second, j)))
        return true;
  return false;
}

} // namespace

std::vector<cgraph_node *>
defined_kernels ()
{
  std::vector<cgraph_node *> kernels;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (is_kernel (node->decl) && body_of (node->decl))
      kernels.push_back (node);
  std::sort (kernels.begin (), kernels.end (),
             [] (const cgraph_node *first, const cgraph_node *second) {
               return first->order < second->order;
             });
  return kernels;
}

function *
body_of (tree callee)
{
  cgraph_node *node = cgraph_node::get (callee);
  node = node ? node->ultimate_alias_target () : nullptr;
  if (!node || !node->has_gimple_body_p () || node->ifunc_resolver
      || intrinsic_of (callee) != intrinsic::none
      || lookup_attribute ("naked", DECL_ATTRIBUTES (node->decl)))
    return nullptr;
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  return fun && fun->cfg && gimple_in_ssa_p (fun) ? fun : nullptr;
}

bool
is_interposable (tree callee)
{
  availability certainty;
  cgraph_node *node
      = cgraph_node::get (callee)->ultimate_alias_target (&certainty);
  /* GCC says so of `noipa' too, which only hides the body from it.  */
  if (lookup_attribute ("noipa", DECL_ATTRIBUTES (node->decl)))
    return DECL_WEAK (callee) || !decl_binds_to_current_def_p (callee);
  return certainty <= AVAIL_INTERPOSABLE;
}

std::vector<cgraph_node *>
called_helpers (const cgraph_node *caller)
{
  std::vector<cgraph_node *> found;
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee)
    if (body_of (call->callee->decl))
      found.push_back (call->callee->ultimate_alias_target ());
  return found;
}

bool
is_recursive (tree callee)
{
  cgraph_node *node = cgraph_node::get (body_of (callee)->decl);
  std::vector<cgraph_node *> called = called_helpers (node);
  return std::count (called.begin (), called.end (), node);
}

std::vector<cgraph_node *>
with_helpers (std::vector<cgraph_node *> roots)
{
  std::set<cgraph_node *> seen;
  roots.erase (std::remove_if (roots.begin (), roots.end (),
                               [&] (cgraph_node *node) {
                                 return !seen.insert (node).second;
                               }),
               roots.end ());
  for (size_t i = 0; i < roots.size (); i++)
    for (cgraph_node *node : mentioned_functions (roots[i]))
      if (body_of (node->decl)
          && seen.insert (node->ultimate_alias_target ()).second)
        roots.push_back (node->ultimate_alias_target ());
  return roots;
}

void
for_each_function (const std::vector<cgraph_node *> &nodes,
                   const std::function<void (cgraph_node *)> &action)
{
  for (size_t i = 0; i != nodes.size (); i++)
    {
      function_scope scope (body_of (nodes[i]->decl));
      action (nodes[i]);
    }
}

void
with_normal_loops (const std::vector<cgraph_node *> &kernels,
                   const std::function<void ()> &action)
{
  std::vector<cgraph_node *> involved = with_helpers (kernels);
  FILE *dump = dump_file;
  dump_file = nullptr; /* GCC would list each loop there.  */
  for_each_function (
      involved, [] (cgraph_node *) { loop_optimizer_init (LOOPS_NORMAL); });
  dump_file = dump;
  action ();
  for_each_function (involved, [] (cgraph_node *) {
    loop_optimizer_finalize ();
    free_dominance_info (CDI_DOMINATORS);
  });
}

bool
is_looping_helper (tree callee)
{
  function *fun = body_of (callee);
  if (!fun || is_kernel (fun->decl))
    return false;
  for (cgraph_node *node : with_helpers ({ cgraph_node::get (fun->decl) }))
    if (loops_for_fn (body_of (node->decl))->tree_root->inner)
      return true;
  return false;
}

std::set<gimple *>
chained_calls (basic_block block)
{
  std::set<gimple *> chained;
  gimple *previous = nullptr;
  for (gimple *statement : statements_of (block))
    if (calls_plain_sweep (statement))
      {
        if (previous && share_a_pointer (previous, statement))
          chained.insert ({ previous, statement });
        previous = statement;
      }
    else if (gimple_vuse (statement))
      previous = nullptr;
  return chained;
}

std::vector<gimple *>
statements_of (basic_block block)
{
  std::vector<gimple *> statements;
  for (gimple_stmt_iterator at = gsi_start_bb (block); !gsi_end_p (at);
       gsi_next (&at))
    {
      enum gimple_code code = gimple_code (gsi_stmt (at));
      if (code != GIMPLE_DEBUG && code != GIMPLE_LABEL && code != GIMPLE_NOP
          && code != GIMPLE_PREDICT)
        statements.push_back (gsi_stmt (at));
    }
  return statements;
}

std::vector<gphi *>
phis_of (basic_block block)
{
  std::vector<gphi *> phis;
  for (gphi_iterator at = gsi_start_phis (block); !gsi_end_p (at);
       gsi_next (&at))
    if (!virtual_operand_p (gimple_phi_result (at.phi ())))
      phis.push_back (at.phi ());
  return phis;
}

std::vector<gimple *>
users_of (tree name)
{
  std::vector<gimple *> users;
  use_operand_p use;
  imm_use_iterator uses;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    if (!is_gimple_debug (USE_STMT (use)))
      users.push_back (USE_STMT (use));
  return users;
}

} // namespace davit
