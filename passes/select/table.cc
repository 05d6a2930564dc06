/* A unit's operator table, laid out as abi/table.h says, and its hooks.
   SPDX-License-Identifier: GPL-3.0-or-later

   The table is ordinary data that a constructor refers to.  That is all it
   takes to survive LTO and --gc-sections, under every linker.  */

#include "passes/select/unit.h"

#include <gimplify.h>
#include <tree-cfg.h>

#include "plugin/arguments.h"

namespace davit
{
namespace
{

tree
build_uint32 (unsigned value)
{
  return build_int_cst (uint32_type_node, value);
}

tree
pointer_to (tree object)
{
  TREE_ADDRESSABLE (object) = true;
  return build_fold_addr_expr_with_type (object, ptr_type_node);
}

/* The address of a davit_linkage for SYMBOL, whose needs are those of USERS.
   Null without `trace'.  */
tree
build_linkage (const program &whole, const char *symbol, program_symbols users)
{
  if (!plugin_arguments ().trace)
    return null_pointer_node;
  std::string needs;
  program_symbols reached = program_reach (&whole, users, nullptr);
  VEC_FOR_EACH (each, reached)
    if (!(*each)->unit)
      needs.append ((*each)->name).push_back ('\0');
  tree value = build_structure ({ build_text (symbol), build_text (needs),
                                  build_zero_cst (uint64_type_node) });
  return pointer_to (define_variable ("davit_linkage", value, false));
}

tree
build_unit_linkage (const program &whole)
{
  program_symbols fixed = {};
  VEC_FOR_EACH (symbol, whole.symbols)
    if (symbol_is_fixed (*symbol))
      VEC_PUSH (whole.memory, fixed, *symbol);
  return build_linkage (whole, "", fixed);
}

tree
build_entry (const unit_symbols &unit, registration &entry, tree type)
{
  tree linkage = build_linkage (
      unit.whole, entry.symbol->is_public ? entry.symbol->name : "",
      { &entry.symbol, 1, 1 });
  return build_structure (
      { build_text (entry.name), build_text (entry.key),
        build_text (entry.signature), build_text (entry.place.file),
        pointer_to (unit.node (entry.symbol)->decl), linkage,
        build_uint32 (entry.place.line), build_uint32 (entry.flags) },
      type);
}

tree
define_entries (const unit_symbols &unit,
                const std::vector<registration *> &entries)
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  tree type = NULL_TREE;
  for (size_t i = 0; i < entries.size (); i++)
    {
      tree value = build_entry (unit, *entries[i], type);
      type = TREE_TYPE (value);
      CONSTRUCTOR_APPEND_ELT (elements, size_int (i), value);
    }
  tree array = build_array_type_nelts (type, entries.size ());
  return define_variable ("davit_entries", build_constructor (array, elements),
                          true);
}

/* Puts the current function's body between the hooks for ENTRY.  */
void
add_hooks (tree entry)
{
  edge start = single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun));
  gimple_stmt_iterator at = gsi_start_bb (split_edge (start));
  insert_hook_call (&at, build_hook_call ("davit_trace_enter", { entry }));

  edge exit;
  edge_iterator exits;
  FOR_EACH_EDGE (exit, exits, EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    {
      at = gsi_last_bb (exit->src);
      insert_hook_call (&at, build_hook_call ("davit_trace_leave", {}));
    }
  finish_changing_calls ();
}

/* One of a function's names is enough to keep it for its callers.  */
void
trace_calls (const unit_symbols &unit, const registration &entry, tree element)
{
  cgraph_node *function = dyn_cast<cgraph_node *> (unit.node (entry.symbol));
  if (!function || !function->has_gimple_body_p ()
      || &entry != entry.symbol->entries.items[0])
    return;
  push_cfun (function->get_fun ());
  add_hooks (build_fold_addr_expr (element));
  pop_cfun ();
}

tree
define_traced_entries (const unit_symbols &unit,
                       const std::vector<registration *> &entries)
{
  tree array = define_entries (unit, entries);
  if (plugin_arguments ().trace)
    for (size_t i = 0; i < entries.size (); i++)
      trace_calls (unit, *entries[i],
                   build4 (ARRAY_REF, TREE_TYPE (TREE_TYPE (array)), array,
                           size_int (i), NULL_TREE, NULL_TREE));
  return array;
}

} // namespace

void
build_table (const unit_symbols &unit)
{
  bool is_traced = plugin_arguments ().trace;
  std::vector<registration *> entries;
  VEC_FOR_EACH (entry, unit.whole.entries)
    if (is_traced ? (*entry)->symbol->is_kept : !(*entry)->absence)
      entries.push_back (*entry);
  if (entries.empty () && !is_traced)
    return;

  tree value = build_structure (
      { build_uint32 (DAVIT_TABLE_VERSION), build_uint32 (entries.size ()),
        null_pointer_node,
        entries.empty () ? null_pointer_node
                         : pointer_to (define_traced_entries (unit, entries)),
        build_unit_linkage (unit.whole) });
  tree table = define_variable ("davit_table", value, false);

  /* Before the program's own constructors, and after its destructors.  */
  cgraph_build_static_cdtor (
      'I', build_hook_call ("davit_table_add", { pointer_to (table) }),
      MAX_RESERVED_INIT_PRIORITY);
  cgraph_build_static_cdtor (
      'D', build_hook_call ("davit_table_remove", { pointer_to (table) }),
      MAX_RESERVED_INIT_PRIORITY);
}

} // namespace davit
