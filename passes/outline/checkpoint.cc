/* What the original loops have at hand between the iterations of each
   outermost one.
   SPDX-License-Identifier: GPL-3.0-or-later

   That is the SSA names which the region has set on every way there, and the
   variables that it keeps to itself.  The inputs are in the frame already.
   runtime/compiler/outline/continuation.c picks those that are needed.  */

#include "passes/outline/checkpoint.h"

#include <tree-ssa.h>

namespace davit
{
namespace
{

void
offer (translation &job, ir_node *checkpoint, ir_node *value, tree source,
       unsigned component = 0)
{
  checkpoint_add (job.fn, checkpoint, value, job.state.size ());
  job.state.push_back ({ source, component });
}

/* The names that are set on every way to the end of HEADER's PHIs, in order.
 */
std::vector<tree>
names_at (const region &code, basic_block header)
{
  std::vector<basic_block> dominators;
  for (basic_block block = get_immediate_dominator (CDI_DOMINATORS, header);
       code.contains (block);
       block = get_immediate_dominator (CDI_DOMINATORS, block))
    dominators.push_back (block);
  region earlier;
  std::for_each (dominators.rbegin (), dominators.rend (),
                 [&] (basic_block block) { earlier.add (block); });

  std::vector<tree> names = names_set_in (earlier);
  for (gphi *phi : phis_of (header))
    names.push_back (gimple_phi_result (phi));
  return names;
}

/* Such a value can be computed again, and to list it would make a variable
   escape.  */
bool
is_address (const ir_node *value)
{
  return value->op == IR_INPUT || value->op == IR_LOCAL
         || value->op == IR_PTRADD;
}

/* Whether SOURCE may never have been set.  */
bool
may_be_unset (const region &code, tree source, std::set<tree> &seen)
{
  if (TREE_CODE (source) != SSA_NAME)
    return !is_gimple_min_invariant (source)
           && auto_var_p (get_base_address (source));
  gimple *definition = SSA_NAME_DEF_STMT (source);
  if (!code.contains (definition) || !seen.insert (source).second)
    return ssa_undefined_value_p (source, false);
  if (gphi *phi = dyn_cast<gphi *> (definition))
    for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
      if (may_be_unset (code, gimple_phi_arg_def (phi, i), seen))
        return true;
  return gimple_assign_single_p (definition)
         && may_be_unset (code, gimple_assign_rhs1 (definition), seen);
}

/* The simplifier lets what is not set equal any value, so such a source speaks
   only for a carried value of its own.  Returns whether every carried value
   keeps a source.  */
bool
drop_unset_sources (translation &job, const continuation &it)
{
  ir_nodes state = checkpoint_state (job.fn, it.checkpoint);
  for (unsigned i = 0; i < state.count; i++)
    {
      ir_node *value = state.items[i];
      tree source = job.state[checkpoint_slot (it.checkpoint, i)].place;
      std::set<tree> seen;
      if (value->op == IR_LOCAL || !may_be_unset (job.code, source, seen))
        continue;
      if (value->op != IR_ARG)
        checkpoint_forget (job.fn, it.checkpoint, i);
      else if (std::count (state.items, state.items + state.count, value) > 1)
        return false;
    }
  return true;
}

} // namespace

void
add_checkpoint (activation &body, class loop *loop)
{
  translation &job = body.job;
  if (!job.wants_checkpoints || body.caller
      || job.code.contains (loop_outer (loop)->header))
    return;
  ir_node *checkpoint = ir_emit (body.b, IR_CHECKPOINT, IR_VOID, 0, nullptr);
  checkpoint->imm = job.checkpoint_loops.size ();
  job.checkpoint_loops.push_back (loop);
  for (tree name : names_at (job.code, loop->header))
    {
      components values
          = body.names.count (name) ? body.names[name] : components ();
      ir_builder b = ir_before (job.fn, checkpoint);
      for (unsigned i = 0; i < values.size (); i++)
        if (!is_address (values[i]))
          offer (job, checkpoint, ir_reach (&b, &job.holders, values[i]), name,
                 i);
    }
}

void
add_to_checkpoints (translation &job, tree variable, ir_node *local,
                    const object_use &use)
{
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (node->op == IR_CHECKPOINT && !use.is_fields)
      offer (job, node, local, variable);
    else if (node->op == IR_CHECKPOINT)
      VEC_FOR_EACH (field, use.fields)
        {
          ir_builder b = ir_before (job.fn, node);
          memory_piece piece = field->piece;
          offer (job, node,
                 memory_load (
                     &b, piece.type,
                     memory_offset (&b, { local, nullptr }, piece.offset)),
                 raw_access (build_fold_addr_expr (variable), piece.offset,
                             tree_type (piece.type)));
        }
}

continuations
detach_checkpoints (translation &job)
{
  continuations all = continuations_detach (job.fn), kept = {};
  kept.items = all.items;
  VEC_FOR_EACH (it, all)
    if (drop_unset_sources (job, *it))
      kept.items[kept.count++] = *it;
  return kept;
}

} // namespace davit
