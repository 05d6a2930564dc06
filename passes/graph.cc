/* Telling graphs what their calls read and write.
   SPDX-License-Identifier: GPL-3.0-or-later

     p = davit_graph_open_ (&call, f);      p = davit_graph_open_ (&call, f);
     p (y, x, n);                      =>   packed = { y, x, n };
                                            davit_graph_describe_ (
                                              &f.davit_footprint, &packed, 24);
                                            p (y, x, n);

   A function gets its footprint if this unit adds it to a graph, or if it is a
   kernel that another unit could add.  That unit refers to it weakly.  This
   runs before outlining, whose guards could not be translated.  */

#include "passes/footprint.h"

#include <cfghooks.h>
#include <gimplify.h>
#include <stor-layout.h>
#include <tree-cfg.h>
#include <varasm.h>

#include "abi/footprint.h"
#include "passes/outline/helpers.h"
#include "passes/outline/types.h"
#include "passes/outline/writer.h"
#include "passes/passes.h"
#include "passes/select/unit.h"
#include "plugin/kernel.h"
#include "plugin/remarks.h"

namespace davit
{
namespace
{

/* Finding the calls.  */

struct added_call
{
  gcall *call;
  tree function; /* The one that it stands for.  */
};

/* The call that is made through the value of the SSA name POINTER.  */
gcall *
call_through (tree pointer)
{
  std::vector<gimple *> users = pointer && TREE_CODE (pointer) == SSA_NAME
                                    ? users_of (pointer)
                                    : std::vector<gimple *> ();
  if (users.size () != 1)
    return nullptr;
  if (gimple_assign_cast_p (users[0]) || gimple_assign_copy_p (users[0]))
    return call_through (gimple_assign_lhs (users[0]));
  gcall *call = dyn_cast<gcall *> (users[0]);
  return call && gimple_call_fn (call) == pointer ? call : nullptr;
}

std::vector<added_call>
calls_added_by (const cgraph_node *node)
{
  std::vector<added_call> found;
  for (cgraph_edge *way = node->callees; way; way = way->next_callee)
    {
      if (!is_call_of (way->call_stmt, "davit_graph_open_"))
        continue;
      added_call added
          = { call_through (gimple_call_lhs (way->call_stmt)),
              gimple_call_addr_fndecl (gimple_call_arg (way->call_stmt, 1)) };
      if (added.call && added.function)
        found.push_back (added);
    }
  return found;
}

bool
is_exported_kernel (tree function)
{
  return TREE_PUBLIC (function)
         && lookup_attribute ("davit_kernel", DECL_ATTRIBUTES (function))
         && VOID_TYPE_P (TREE_TYPE (TREE_TYPE (function)));
}

/* Whether this unit has the body that FUNCTION's address will lead to, unless
   the dynamic linker finds another.  */
bool
is_defined_here (tree function)
{
  return body_of (function) && body_of (function)->decl == function
         && !DECL_EXTERNAL (function) && !DECL_WEAK (function)
         && !lookup_attribute ("target_clones", DECL_ATTRIBUTES (function));
}

/* The data.  */

tree
pointer_array (const std::vector<tree> &addresses)
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (tree address : addresses)
    CONSTRUCTOR_APPEND_ELT (elements, size_int (vec_safe_length (elements)),
                            fold_convert (ptr_type_node, address));
  return build_constructor (
      build_array_type_nelts (ptr_type_node, addresses.size ()), elements);
}

tree
define_code (const std::string &code)
{
  tree bytes = build_string (code.size (), code.data ());
  TREE_TYPE (bytes) = build_aligned_type (
      build_array_type_nelts (unsigned_char_type_node, code.size ()),
      alignof (davit_step) * BITS_PER_UNIT);
  return build_fold_addr_expr (define_variable ("davit_steps", bytes, true));
}

tree
define_objects (const std::vector<tree> &addresses)
{
  if (addresses.empty ())
    return null_pointer_node;
  for (tree address : addresses)
    TREE_ADDRESSABLE (TREE_OPERAND (address, 0)) = 1;
  return build_fold_addr_expr (
      define_variable ("davit_objects", pointer_array (addresses), true));
}

/* FUNCTION's davit_footprint, as an array of words.  */
tree
declare_footprint (tree function)
{
  tree name = get_identifier (
      ACONCAT ((IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (function)),
                DAVIT_FOOTPRINT_SUFFIX, NULL)));
  tree variable = build_decl (
      DECL_SOURCE_LOCATION (function), VAR_DECL, name,
      build_array_type_nelts (ptr_type_node,
                              sizeof (davit_footprint) / sizeof (void *)));
  SET_DECL_ASSEMBLER_NAME (variable, name);
  TREE_READONLY (variable) = TREE_ADDRESSABLE (variable) = 1;
  DECL_ARTIFICIAL (variable) = DECL_IGNORED_P (variable) = 1;
  return variable;
}

tree
declare_foreign_footprint (tree function)
{
  tree variable = declare_footprint (function);
  TREE_PUBLIC (variable) = DECL_EXTERNAL (variable) = 1;
  declare_weak (variable);
  return variable;
}

/* The address of this very definition of NODE.  */
tree
own_address (cgraph_node *node)
{
  node->local = false;
  symtab_node *own = node->noninterposable_alias ();
  return own ? build_fold_addr_expr (own->decl) : null_pointer_node;
}

/* The current function's footprint, or null if it has none.  */
tree
define_footprint (cgraph_node *node)
{
  function_footprint found = find_footprint ();
  if (found.code.empty ())
    return NULL_TREE;
  tree variable = declare_footprint (node->decl);
  TREE_STATIC (variable) = 1;
  TREE_PUBLIC (variable) = is_exported_kernel (node->decl);
  DECL_VISIBILITY (variable) = DECL_VISIBILITY (node->decl);
  DECL_INITIAL (variable)
      = pointer_array ({ own_address (node), define_code (found.code),
                         define_objects (found.objects) });
  varpool_node::finalize_decl (variable);
  varpool_node::get (variable)->externally_visible
      = TREE_PUBLIC (variable) && node->externally_visible;
  return variable;
}

/* The calls.  */

void
describe (gcall *call, tree footprint)
{
  std::vector<int64_t> offsets = { 0 };
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      int64_t bytes = packed_bytes (TREE_TYPE (gimple_call_arg (call, i)));
      if (bytes < 0)
        return;
      offsets.push_back (offsets.back () + bytes);
    }
  tree packed = create_tmp_var (
      build_array_type_nelts (unsigned_char_type_node, offsets.back () + 1),
      "davit_arguments");
  TREE_ADDRESSABLE (packed) = 1;
  tree address = build_fold_addr_expr (packed);

  gimple_stmt_iterator before = gsi_for_stmt (call);
  gsi_prev (&before);
  writer out = { split_block (gimple_bb (call),
                              gsi_end_p (before) ? nullptr : gsi_stmt (before))
                     ->src,
                 gimple_location (call) };
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree argument = unshare_expr (gimple_call_arg (call, i));
      out.store (raw_access (address, offsets[i], TREE_TYPE (argument)),
                 argument);
    }
  out.add (gimple_build_call_from_tree (
      build_hook_call (
          "davit_graph_describe_",
          { build_fold_addr_expr (footprint), address,
            build_int_cst (const_ptr_type_node, offsets.back ()) }),
      NULL_TREE));
  /* So that all calls in a function can share one place on its stack.  */
  gimple_stmt_iterator after = gsi_for_stmt (call);
  if (!stmt_ends_bb_p (call))
    gsi_insert_after (
        &after,
        gimple_build_assign (packed, build_clobber (TREE_TYPE (packed))),
        GSI_SAME_STMT);
}

using footprint_table = std::map<tree, tree>;

void
describe_calls (cgraph_node *node, footprint_table &footprints)
{
  free_dominance_info (CDI_DOMINATORS);
  for (const added_call &added : calls_added_by (node))
    {
      tree &footprint = footprints[added.function];
      if (!footprint && DECL_EXTERNAL (added.function))
        footprint = declare_foreign_footprint (added.function);
      if (footprint)
        describe (added.call, footprint);
      else
        remark_failure (
            gimple_location (added.call),
            "call not understood: what '" + spelling (added.function)
                + "' reads and writes is unknown, so it runs alone");
    }
  finish_writing ();
}

} // namespace

void
describe_graph_calls ()
{
  std::vector<cgraph_node *> builders, described;
  std::set<tree> added;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      std::vector<added_call> calls = calls_added_by (node);
      for (const added_call &each : calls)
        added.insert (each.function);
      if (!calls.empty () && body_of (node->decl))
        builders.push_back (node);
    }
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if ((added.count (node->decl) || is_exported_kernel (node->decl))
        && is_defined_here (node->decl))
      described.push_back (node);

  footprint_table footprints;
  with_normal_loops (described, [&] {
    for_each_function (described, [&] (cgraph_node *function) {
      footprints[function->decl] = define_footprint (function);
    });
  });
  for_each_function (builders, [&] (cgraph_node *builder) {
    describe_calls (builder, footprints);
  });
}

} // namespace davit
