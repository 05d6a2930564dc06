/* Where a function uses its variables that live in memory.
   SPDX-License-Identifier: GPL-3.0-or-later

   GIMPLE has no scopes, but it clobbers a variable on each way out of its
   own.  So a variable is live from a mention up to the next clobber.  */

#include "passes/outline/lifetime.h"

#include <asan.h>
#include <gimple-walk.h>

#include "passes/outline/helpers.h"
#include "passes/outline/region.h"

namespace davit
{
namespace
{

struct search
{
  tree variable;
  bool found, takes_address;
};

bool
note_access (gimple *, tree base, tree, void *context)
{
  search &state = *static_cast<search *> (context);
  state.found |= get_base_address (base) == state.variable;
  return false;
}

bool
note_address (gimple *, tree base, tree, void *context)
{
  search &state = *static_cast<search *> (context);
  if (get_base_address (base) == state.variable)
    state.found = state.takes_address = true;
  return false;
}

bool
is_scope_marker (const gimple *statement)
{
  return gimple_clobber_p (statement)
         || gimple_call_internal_p (statement, IFN_ASAN_MARK);
}

/* ASan poisons a variable instead of clobbering it.  */
bool
ends_scope (gimple *statement, tree variable)
{
  if (gimple_clobber_p (statement))
    return gimple_assign_lhs (statement) == variable;
  return asan_mark_p (statement, ASAN_MARK_POISON)
         && TREE_CODE (gimple_call_arg (statement, 1)) == ADDR_EXPR
         && TREE_OPERAND (gimple_call_arg (statement, 1), 0) == variable;
}

search
look_in (gimple *statement, tree variable)
{
  search state = { variable, false, false };
  if (!is_scope_marker (statement))
    walk_stmt_load_store_addr_ops (statement, &state, note_access, note_access,
                                   note_address);
  return state;
}

void
add_phi_mentions (basic_block block, tree variable, std::vector<mention> &all)
{
  for (gphi *phi : phis_of (block))
    for (edge way : block->preds)
      {
        tree value = PHI_ARG_DEF_FROM_EDGE (phi, way);
        if (TREE_CODE (value) == ADDR_EXPR
            && get_base_address (TREE_OPERAND (value, 0)) == variable)
          all.push_back ({ phi, way->src, true });
      }
}

/* Follows the life of VARIABLE, which is mentioned only in LOOP.  */
class life
{
public:
  life (tree variable, class loop *loop) : m_variable (variable), m_loop (loop)
  {
  }

  /* Whether the life that starts at FIRST is over before the next iteration,
     and before memory is used outside the loop.  */
  bool
  stays_inside (const mention &first)
  {
    if (is_a<gphi *> (first.statement))
      m_work.push_back (gimple_bb (first.statement));
    else if (!follow (first.block, first.statement))
      return false;
    while (!m_work.empty ())
      {
        basic_block block = m_work.back ();
        m_work.pop_back ();
        if (block == m_loop->header || block->index == EXIT_BLOCK
            || (m_seen.insert (block).second && !follow (block, nullptr)))
          return false;
      }
    return true;
  }

private:
  /* Follows BLOCK from START on, or all of it if that is null.  */
  bool
  follow (basic_block block, const gimple *start)
  {
    if (dead_end_call (block))
      return true;
    bool outside = !flow_bb_inside_loop_p (m_loop, block);
    for (gimple *statement : statements_of (block))
      {
        if (start && statement != start)
          continue;
        start = nullptr;
        if (ends_scope (statement, m_variable))
          return true;
        if (outside && gimple_vuse (statement) && !is_scope_marker (statement))
          return false;
      }
    for (edge way : block->succs)
      m_work.push_back (way->dest);
    return true;
  }

  tree m_variable;
  class loop *m_loop;
  std::vector<basic_block> m_work;
  std::set<basic_block> m_seen;
};

bool
owns (class loop *loop, tree variable, const std::vector<mention> &mentions)
{
  life followed (variable, loop);
  for (const mention &each : mentions)
    if (!followed.stays_inside (each))
      return false;
  return true;
}

std::set<basic_block>
reachable (std::vector<edge> work, bool forwards)
{
  std::set<basic_block> reached;
  while (!work.empty ())
    {
      basic_block block = forwards ? work.back ()->dest : work.back ()->src;
      work.pop_back ();
      if (reached.insert (block).second)
        for (edge way : forwards ? block->succs : block->preds)
          work.push_back (way);
    }
  return reached;
}

} // namespace

std::vector<mention>
mentions_of (function *fun, tree variable)
{
  std::vector<mention> all;
  basic_block block;
  FOR_EACH_BB_FN (block, fun)
    {
      add_phi_mentions (block, variable, all);
      for (gimple *statement : statements_of (block))
        {
          search state = look_in (statement, variable);
          if (state.found)
            all.push_back ({ statement, block, state.takes_address });
        }
    }
  return all;
}

class loop *
owning_loop (function *fun, tree variable)
{
  std::vector<mention> mentions = mentions_of (fun, variable);
  class loop *loop = nullptr;
  for (const mention &each : mentions)
    loop = find_common_loop (loop, each.block->loop_father);
  for (; loop && loop_outer (loop); loop = loop_outer (loop))
    if (owns (loop, variable, mentions))
      return loop;
  return nullptr;
}

std::set<basic_block>
blocks_after (const std::vector<edge> &ways)
{
  return reachable (ways, true);
}

std::set<basic_block>
blocks_before (const std::vector<edge> &ways)
{
  return reachable (ways, false);
}

} // namespace davit
