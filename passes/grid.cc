/* Giving each grid kernel the loops over its grid.
   SPDX-License-Identifier: GPL-3.0-or-later

     void add (...)            void add (...)
     {                         {
       <the body>       =>       grid = <this thread's launch>;
     }                           if (!grid || grid->kernel != add)
                                   return add.program (...);
                                 grid->kernel = NULL;
                                 for (z ...) for (y ...) for (x ...)
                                   { <store x, y, z>; add.program (...); }
                               }

   DAVIT_LAUNCH calls a kernel once for each program, until the kernel says
   that it has run them all.  So the region lies in the kernel, with its
   options and parameters, and a launch needs to know nothing about it.  The
   outliner takes the loops as it takes any others.  */

#include "passes/grid.h"

#include <cfganal.h>
#include <cfghooks.h>
#include <tree-dfa.h>

#include "passes/outline/helpers.h"
#include "passes/outline/types.h"
#include "passes/outline/writer.h"
#include "passes/passes.h"
#include "plugin/intrinsics.h"
#include "plugin/kernel.h"
#include "plugin/remarks.h"

namespace davit
{
namespace
{

std::map<tree, grid_form> forms;

/* Finding the grid kernels.  */

/* Whether NODE asks where its program is.  What it launches does not count. */
bool
uses_grid (cgraph_node *node, std::set<cgraph_node *> &seen)
{
  if (!calls_of (node, intrinsic::grid_value).empty ())
    return true;
  if (!calls_of (node, intrinsic::begin_launch).empty ())
    return false;
  for (cgraph_node *callee : called_helpers (node))
    if (seen.insert (callee).second && uses_grid (callee, seen))
      return true;
  return false;
}

/* The function of this unit that LAUNCH names, or null.  */
tree
launched_by (const gcall *launch)
{
  tree kernel = gimple_call_addr_fndecl (gimple_call_arg (launch, 1));
  return kernel && body_of (kernel) ? body_of (kernel)->decl : NULL_TREE;
}

std::set<tree>
find_launched ()
{
  std::set<tree> launched;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    for (gcall *launch : calls_of (node, intrinsic::begin_launch))
      {
        tree kernel = launched_by (launch);
        if (kernel && !is_kernel (kernel))
          warning_at (source_place (launch), 0,
                      "davit: %qD is not a kernel, so its programs run one "
                      "after another; mark it with %<DAVIT_KERNEL%>",
                      kernel);
        launched.insert (kernel);
      }
  return launched;
}

bool
can_be_launched (tree kernel)
{
  return VOID_TYPE_P (TREE_TYPE (TREE_TYPE (kernel)))
         && !stdarg_p (TREE_TYPE (kernel)) && !DECL_STATIC_CHAIN (kernel)
         && !DECL_EXTERNAL (kernel);
}

/* What a program cannot do.  */

/* Follows the calls from the last function of PATH, which starts at a grid
   kernel.  Returns false after an error.  */
bool
check_calls (std::vector<cgraph_node *> &path, std::set<cgraph_node *> &done)
{
  cgraph_node *node = path.back ();
  for (gcall *launch : calls_of (node, intrinsic::begin_launch))
    {
      error_at (source_place (launch),
                "davit: a program of %qD cannot launch a grid", path[0]->decl);
      return false;
    }
  for (cgraph_node *callee : called_helpers (node))
    {
      if (done.count (callee) || TREE_READONLY (callee->decl))
        continue;
      std::string cycle;
      for (auto at = std::find (path.begin (), path.end (), callee);
           at != path.end (); at++)
        cycle += spelling ((*at)->decl) + " -> ";
      if (!cycle.empty ())
        {
          error_at (DECL_SOURCE_LOCATION (node->decl),
                    "davit: the grid kernel %qD cannot use recursion: %s%s",
                    path[0]->decl, cycle.c_str (),
                    spelling (callee->decl).c_str ());
          return false;
        }
      path.push_back (callee);
      if (!check_calls (path, done))
        return false;
      path.pop_back ();
    }
  done.insert (node);
  return true;
}

bool
is_valid (cgraph_node *kernel)
{
  std::vector<cgraph_node *> path = { kernel };
  std::set<cgraph_node *> done;
  return check_calls (path, done);
}

/* The new body.  */

/* A copy of KERNEL that is no kernel, or null if GCC cannot make one.  */
tree
copy_as_program (cgraph_node *kernel)
{
  tree attributes = DECL_ATTRIBUTES (kernel->decl);
  tree others = copy_list (attributes);
  for (const char *name : { "noclone", "noipa", "used", "always_inline" })
    others = remove_attribute (name, others);
  DECL_ATTRIBUTES (kernel->decl) = others;
  cgraph_node *copy = kernel->create_version_clone_with_body (
      vNULL, nullptr, nullptr, nullptr, nullptr, "program");
  DECL_ATTRIBUTES (kernel->decl) = attributes;
  if (!copy)
    return NULL_TREE;
  DECL_ARTIFICIAL (copy->decl) = 1;
  return copy->decl;
}

/* Replaces the current function's body by one that only returns.  Gives the
   block that does so; nothing leads to it yet.  */
basic_block
empty_body ()
{
  basic_block entry = ENTRY_BLOCK_PTR_FOR_FN (cfun);
  free_dominance_info (CDI_DOMINATORS);
  loops_state_set (LOOPS_NEED_FIXUP);
  remove_edge (single_succ_edge (entry));
  delete_unreachable_blocks ();
  writer end = writer{ entry, DECL_SOURCE_LOCATION (cfun->decl) }.new_block ();
  end.add (gimple_build_return (NULL_TREE));
  make_edge (end.block, EXIT_BLOCK_PTR_FOR_FN (cfun), 0);
  return end.block;
}

class grid_builder
{
public:
  explicit grid_builder (grid_form &form) : m_form (form) {}

  void build ();

private:
  tree field (size_t offset, tree type) const;
  tree value_field (unsigned index) const;
  void take_parameters (const writer &);
  writer claim_grid (const writer &, basic_block otherwise);
  writer loop_over (const writer &, int axis);

  grid_form &m_form;
  std::vector<tree> m_arguments;
  tree m_grid = NULL_TREE;
};

tree
grid_builder::field (size_t offset, tree type) const
{
  return raw_access (m_grid, int64_t (offset), type);
}

tree
grid_builder::value_field (unsigned index) const
{
  return field (index * sizeof (int64_t), long_long_integer_type_node);
}

void
grid_builder::take_parameters (const writer &out)
{
  for (tree parameter = DECL_ARGUMENTS (cfun->decl); parameter;
       parameter = DECL_CHAIN (parameter))
    {
      TREE_ADDRESSABLE (parameter) = 0;
      m_arguments.push_back (
          is_gimple_reg (parameter)
              ? get_or_create_ssa_default_def (cfun, parameter)
          : is_gimple_reg_type (TREE_TYPE (parameter))
              ? out.evaluate (parameter)
              : parameter);
    }
}

/* Goes from START to OTHERWISE unless this very kernel is being launched.  */
writer
grid_builder::claim_grid (const writer &start, basic_block otherwise)
{
  tree place = start.call (find_intrinsic (intrinsic::grid_place), {});
  m_grid = start.evaluate (raw_access (place, 0, ptr_type_node));
  start.go_to (otherwise);
  writer inside = start.branch (NE_EXPR, m_grid, null_pointer_node);

  tree kernel = field (grid_kernel_offset, ptr_type_node);
  TREE_ADDRESSABLE (cfun->decl) = 1;
  cgraph_node::get (cfun->decl)->local = false;
  inside.go_to (otherwise);
  writer claimed
      = inside.branch (EQ_EXPR, inside.evaluate (kernel),
                       inside.evaluate (build_fold_addr_expr_with_type (
                           cfun->decl, ptr_type_node)));
  claimed.store (kernel, null_pointer_node);

  for (unsigned axis = 0; axis < grid_axes; axis++)
    {
      const char *names[] = { "grid_x", "grid_y", "grid_z" };
      m_form.values[grid_axes + axis] = make_temp_ssa_name (
          long_long_integer_type_node, nullptr, names[axis]);
      claimed.store (m_form.values[grid_axes + axis],
                     value_field (grid_axes + axis));
    }
  return claimed;
}

/* A launch has at least one program, so each loop has its test at its end.
   Returns the block after the loop.  */
writer
grid_builder::loop_over (const writer &before, int axis)
{
  if (axis < 0)
    {
      before.call (m_form.program, m_arguments);
      return before;
    }
  tree type = long_long_integer_type_node;
  tree id = m_form.values[axis] = make_ssa_name (type);
  writer head = before.new_block ();
  gphi *phi = create_phi_node (id, head.block);
  add_phi_arg (phi, build_zero_cst (type), before.go_to (head.block),
               UNKNOWN_LOCATION);
  head.store (value_field (axis), id);

  writer tail = loop_over (head, axis - 1), after = tail.new_block ();
  tree next = tail.compute (PLUS_EXPR, type, id, build_one_cst (type));
  tail.go_to (after.block);
  writer again = tail.branch (LT_EXPR, next, m_form.values[grid_axes + axis]);
  add_phi_arg (phi, next, again.go_to (head.block), UNKNOWN_LOCATION);
  return after;
}

void
grid_builder::build ()
{
  basic_block end = empty_body ();
  writer entry
      = { ENTRY_BLOCK_PTR_FOR_FN (cfun), DECL_SOURCE_LOCATION (cfun->decl) };
  writer start = entry.new_block (), alone = start.new_block ();
  entry.go_to (start.block);
  take_parameters (start);
  alone.call (m_form.program, m_arguments);
  alone.go_to (end);
  loop_over (claim_grid (start, alone.block), grid_axes - 1).go_to (end);
  finish_writing ();
}

void
add_grid_loops (cgraph_node *kernel)
{
  tree program = copy_as_program (kernel);
  if (!program)
    return remark_failure (DECL_SOURCE_LOCATION (kernel->decl),
                           "grid not taken: GCC cannot copy the kernel");
  function_scope scope (body_of (kernel->decl));
  forms[kernel->decl].program = program;
  grid_builder (forms[kernel->decl]).build ();
}

} // namespace

const grid_form *
grid_form_of (tree kernel)
{
  auto found = forms.find (kernel);
  return found == forms.end () ? nullptr : &found->second;
}

void
form_grid_kernels ()
{
  if (!find_intrinsic (intrinsic::grid_place))
    return;
  std::set<tree> launched = find_launched ();
  std::vector<cgraph_node *> chosen;
  for (cgraph_node *kernel : defined_kernels ())
    {
      std::set<cgraph_node *> seen;
      if (can_be_launched (kernel->decl)
          && (launched.count (kernel->decl) || uses_grid (kernel, seen))
          && is_valid (kernel))
        chosen.push_back (kernel);
    }
  for (cgraph_node *kernel : chosen)
    add_grid_loops (kernel);
}

} // namespace davit
