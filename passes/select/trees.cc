/* Building the calls and the data that the selection's pass adds.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/select/unit.h"

#include <gimple-expr.h>
#include <stor-layout.h>
#include <tree-into-ssa.h>

namespace davit
{
namespace
{

tree
hook_declaration (const char *name, size_t argument_count)
{
  if (cgraph_node *known
      = cgraph_node::get_for_asmname (get_identifier (name)))
    return known->decl;
  std::vector<tree> types (argument_count, const_ptr_type_node);
  tree decl = build_fn_decl (name, build_function_type_array (void_type_node,
                                                              types.size (),
                                                              types.data ()));
  /* Or else it would need an edge to each `setjmp' in its caller.  */
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier ("leaf"), NULL_TREE, NULL_TREE);
  return cgraph_node::get_create (decl)->decl;
}

tree
structure_type (const std::vector<tree> &values)
{
  tree fields = NULL_TREE;
  for (tree value : values)
    fields = chainon (build_decl (BUILTINS_LOCATION, FIELD_DECL, NULL_TREE,
                                  TREE_TYPE (value)),
                      fields);
  tree type = make_node (RECORD_TYPE);
  finish_builtin_struct (type, "davit_data", fields, NULL_TREE);
  return type;
}

} // namespace

bool
is_call_of (const gimple *call, const char *name)
{
  tree callee
      = call && is_gimple_call (call) ? gimple_call_fndecl (call) : NULL_TREE;
  return callee && DECL_EXTERNAL (callee) && DECL_NAME (callee)
         && id_equal (DECL_NAME (callee), name);
}

tree
build_hook_call (const char *name, const std::vector<tree> &arguments)
{
  std::vector<tree> copy = arguments;
  return build_call_expr_loc_array (UNKNOWN_LOCATION,
                                    hook_declaration (name, copy.size ()),
                                    copy.size (), copy.data ());
}

void
insert_hook_call (gimple_stmt_iterator *at, tree call)
{
  gsi_insert_before (at, gimple_build_call_from_tree (call, NULL_TREE),
                     GSI_SAME_STMT);
}

void
finish_changing_calls ()
{
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa_only_virtuals);
  free_dominance_info (CDI_DOMINATORS);
  cgraph_edge::rebuild_edges ();
}

tree
build_text (const std::string &text)
{
  return build_string_literal (text.size () + 1, text.c_str ());
}

tree
build_structure (const std::vector<tree> &fields, tree type)
{
  if (!type)
    type = structure_type (fields);
  vec<constructor_elt, va_gc> *elements = nullptr;
  tree field = TYPE_FIELDS (type);
  for (tree value : fields)
    {
      CONSTRUCTOR_APPEND_ELT (elements, field,
                              fold_convert (TREE_TYPE (field), value));
      field = DECL_CHAIN (field);
    }
  return build_constructor (type, elements);
}

tree
define_variable (const char *name, tree value, bool is_constant)
{
  tree decl = build_decl (BUILTINS_LOCATION, VAR_DECL,
                          create_tmp_var_name (name), TREE_TYPE (value));
  TREE_STATIC (decl) = TREE_ADDRESSABLE (decl) = true;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = true;
  TREE_READONLY (decl) = is_constant;
  DECL_INITIAL (decl) = value;
  varpool_node::finalize_decl (decl);
  return decl;
}

} // namespace davit
