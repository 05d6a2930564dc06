/* Loops whose effect on errno a variant could not reproduce.
   SPDX-License-Identifier: GPL-3.0-or-later

   A variant sets errno just where the source does, but on any thread and in
   any order; libdavit keeps the value from the last run of iterations that set
   one.  That does not do for a loop that reads errno, nor for one that both
   stores to it and calls what may.  And it gives the last of several values
   only for one call in one loop.  */

#include "passes/outline/error-number.h"

namespace davit
{
namespace
{

bool
asks_for_errno (const gimple *statement)
{
  tree callee = is_gimple_call (statement) ? gimple_call_fndecl (statement)
                                           : NULL_TREE;
  return callee && DECL_NAME (callee)
         && id_equal (DECL_NAME (callee), "__errno_location");
}

/* Whether the address that CALL gives is only stored through.  */
bool
only_stores (const gimple *call)
{
  tree address = gimple_call_lhs (call);
  if (!address || TREE_CODE (address) != SSA_NAME)
    return !address;
  for (gimple *user : users_of (address))
    if (!gimple_store_p (user) || !is_gimple_assign (user)
        || gimple_assign_rhs1 (user) == address)
      return false;
  return true;
}

/* Any function of another file may change errno, so no program can count on
   the value that was there.  */
bool
may_clobber_errno (const gimple *statement)
{
  if (!is_gimple_call (statement) || gimple_call_internal_p (statement)
      || !gimple_vdef (statement))
    return false;
  tree callee = gimple_call_fndecl (statement);
  return !callee || !body_of (callee) || DECL_EXTERNAL (callee);
}

/* Looks for a read of errno that nothing else comes before.  */
class reader_search
{
public:
  /* From the start of BLOCK of FUN, or from behind its statement AFTER.  */
  const gimple *
  from (function *fun, basic_block block, const gimple *after = nullptr)
  {
    if (!after && !m_seen.insert (block).second)
      return nullptr;
    if (block->index == EXIT_BLOCK)
      return in_callers (fun);
    for (gimple *statement : statements_of (block))
      if (after)
        after = statement == after ? nullptr : after;
      else if (asks_for_errno (statement))
        return only_stores (statement) ? nullptr : statement;
      else if (may_clobber_errno (statement))
        return nullptr;
    for (edge way : block->succs)
      if (const gimple *reader = from (fun, way->dest))
        return reader;
    return nullptr;
  }

private:
  const gimple *
  in_callers (function *fun)
  {
    for (cgraph_edge *call = cgraph_node::get (fun->decl)->callers; call;
         call = call->next_caller)
      if (function *caller = body_of (call->caller->decl))
        if (const gimple *reader
            = from (caller, gimple_bb (call->call_stmt), call->call_stmt))
          return reader;
    return nullptr;
  }

  std::set<basic_block> m_seen;
};

/* What comes after the region and reads the errno that it leaves, or null.  */
const gimple *
later_reader (const region &code)
{
  reader_search search;
  for (edge way : code.exits ())
    if (const gimple *reader = search.from (cfun, way->dest))
      return reader;
  return nullptr;
}

} // namespace

void
note_errno_use (activation &body, const gcall *call)
{
  if (!asks_for_errno (call))
    return;
  body.job.errno_store = call;
  if (!only_stores (call))
    refuse (body, DAVIT_REASON_ERRNO, "this use of 'errno'");
}

void
keep_errno (activation &kernel)
{
  translation &job = kernel.job;
  unsigned setters = 0, depth = 0;
  IR_FOR_EACH_NESTED (node, job.fn->body)
    if (node->flags & IR_ERRNO
        || (node->op == IR_CALL && ir_traits (node) & IR_WRITES))
      {
        setters += node->flags & IR_UNSEEN ? 2 : 1;
        depth = ir_loop_depth (node);
      }
  const gimple *culprit = setters ? job.errno_store : nullptr;
  if (!culprit && (setters > 1 || depth > 1))
    culprit = later_reader (job.code);
  if (!culprit)
    return;
  job.statement = culprit;
  refuse (kernel, DAVIT_REASON_ERRNO, "this use of 'errno'");
}

} // namespace davit
