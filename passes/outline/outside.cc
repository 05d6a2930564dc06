/* Accesses outside a kernel's regions, to data that may be on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later

     for (...) sum += x[i];         <the region>
     *out = sum;             =>     view = davit_view_begin (out, 4, WRITTEN);
                                    *view = sum;
                                    davit_view_end (view, out, 4, WRITTEN);

   The view is the address itself, unless that is a device pointer.  Calls of
   memcpy, memmove and memset count as accesses too.  */

#include "passes/outline/outside.h"

#include <cfghooks.h>
#include <gimplify.h>
#include <tree-cfg.h>

#include "abi/view.h"
#include "passes/outline/helpers.h"
#include "passes/outline/writer.h"

namespace davit
{
namespace
{

/* The part of REFERENCE that has an address.  */
tree *
addressable_part (tree *reference)
{
  tree *part = reference;
  for (; handled_component_p (*reference);
       reference = &TREE_OPERAND (*reference, 0))
    if (TREE_CODE (*reference) == BIT_FIELD_REF
        || TREE_CODE (*reference) == VIEW_CONVERT_EXPR
        || (TREE_CODE (*reference) == COMPONENT_REF
            && DECL_NONADDRESSABLE_P (TREE_OPERAND (*reference, 1))))
      part = &TREE_OPERAND (*reference, 0);
  return part;
}

bool
may_be_in_array (tree operand)
{
  tree base = get_base_address (operand);
  if (!base || !REFERENCE_CLASS_P (operand) || TREE_THIS_VOLATILE (operand)
      || reverse_storage_order_for_component_p (operand)
      || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (base)))
      || int_size_in_bytes (TREE_TYPE (*addressable_part (&operand))) <= 0)
    return false;
  return TREE_CODE (base) == MEM_REF
         || (VAR_P (base) && AGGREGATE_TYPE_P (TREE_TYPE (base))
             && !TREE_READONLY (base) && !DECL_HARD_REGISTER (base)
             && (TREE_ADDRESSABLE (base) || is_global_var (base)));
}

bool
is_copy (const gimple *statement)
{
  return gimple_call_builtin_p (statement, BUILT_IN_MEMCPY)
         || gimple_call_builtin_p (statement, BUILT_IN_MEMMOVE);
}

bool
is_access (gimple *statement)
{
  if (stmt_ends_bb_p (statement) || gimple_clobber_p (statement))
    return false;
  if (gimple_assign_single_p (statement))
    return may_be_in_array (gimple_assign_lhs (statement))
           || may_be_in_array (gimple_assign_rhs1 (statement));
  return is_copy (statement)
         || gimple_call_builtin_p (statement, BUILT_IN_MEMSET);
}

/* Puts views around one statement.  */
class viewer
{
public:
  viewer (gimple *statement, const entry_points &library, int flags);
  void view_reference (tree *reference, bool is_written) const;
  void view_arguments (gcall *) const;

private:
  tree view (tree address, tree bytes, int flags) const;

  const entry_points &m_library;
  int m_flags;
  writer m_before, m_after;
};

viewer::viewer (gimple *statement, const entry_points &library, int flags)
    : m_library (library), m_flags (flags)
{
  gimple_stmt_iterator earlier = gsi_for_stmt (statement);
  gsi_prev (&earlier);
  m_before = { gimple_bb (statement), gimple_location (statement) };
  split_block (m_before.block,
               gsi_end_p (earlier) ? nullptr : gsi_stmt (earlier));
  m_after = { gimple_bb (statement), m_before.location };
  split_block (m_after.block, statement);
}

tree
viewer::view (tree address, tree bytes, int flags) const
{
  tree how = build_int_cst (integer_type_node, flags | m_flags);
  address = m_before.convert (ptr_type_node, address);
  bytes = m_before.convert (uint64_type_node, bytes);
  tree seen = m_before.call (m_library.view_begin, { address, bytes, how });
  m_after.call (m_library.view_end, { seen, address, bytes, how });
  return seen;
}

void
viewer::view_reference (tree *reference, bool is_written) const
{
  if (!may_be_in_array (*reference))
    return;
  *reference = unshare_expr (*reference);
  tree *part = addressable_part (reference), type = TREE_TYPE (*part);
  int flags = (is_written ? DAVIT_VIEW_WRITTEN : 0)
              | (!is_written || part != reference ? DAVIT_VIEW_READ : 0);
  mark_addressable (*part);
  tree seen = view (m_before.evaluate (build_fold_addr_expr (*part)),
                    TYPE_SIZE_UNIT (type), flags);
  *part = build2 (MEM_REF, build_aligned_type (type, BITS_PER_UNIT), seen,
                  build_int_cst (build_pointer_type (char_type_node), 0));
}

void
viewer::view_arguments (gcall *call) const
{
  tree into = gimple_call_arg (call, 0), bytes = gimple_call_arg (call, 2);
  if (is_copy (call))
    gimple_call_set_arg (
        call, 1, view (gimple_call_arg (call, 1), bytes, DAVIT_VIEW_READ));
  gimple_call_set_arg (call, 0, view (into, bytes, DAVIT_VIEW_WRITTEN));
  if (tree result = gimple_call_lhs (call))
    {
      gimple_call_set_lhs (call, NULL_TREE);
      m_after.add (gimple_build_assign (result, unshare_expr (into)));
    }
}

} // namespace

bool
unit_calls (const char *name)
{
  cgraph_node *node;
  FOR_EACH_FUNCTION (node)
    if (node->callers && DECL_NAME (node->decl)
        && id_equal (DECL_NAME (node->decl), name))
      return true;
  return false;
}

std::vector<gimple *>
outside_accesses (const std::vector<outline> &regions)
{
  region inside;
  for (const outline &each : regions)
    inside.add (each.code);
  std::vector<gimple *> accesses;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (gimple *statement : statements_of (block))
      if (!inside.contains (block) && is_access (statement))
        accesses.push_back (statement);
  return accesses;
}

void
view_accesses (const std::vector<gimple *> &accesses,
               const entry_points &library, bool takes_device_pointers)
{
  free_dominance_info (CDI_DOMINATORS);
  for (gimple *statement : accesses)
    {
      viewer around (statement, library,
                     takes_device_pointers ? DAVIT_VIEW_ANY_POINTER : 0);
      if (gcall *call = dyn_cast<gcall *> (statement))
        around.view_arguments (call);
      else
        {
          around.view_reference (gimple_assign_rhs1_ptr (statement), false);
          around.view_reference (gimple_assign_lhs_ptr (statement), true);
          gimple_assign_set_rhs_code (
              statement, TREE_CODE (gimple_assign_rhs1 (statement)));
        }
      update_stmt (statement);
    }
  finish_writing ();
}

} // namespace davit
