/* Defining the data that libdavit reads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "passes/outline/data.h"

#include "passes/outline/thunk.h"

namespace davit
{
namespace
{

/* That of a 64-bit member.  */
const unsigned data_alignment = 8;

tree
new_variable (tree owner, const char *suffix, tree initial,
              const char *section)
{
  tree name = clone_function_name_numbered (owner, suffix);
  tree variable = build_decl (DECL_SOURCE_LOCATION (owner), VAR_DECL, name,
                              TREE_TYPE (initial));
  SET_DECL_ASSEMBLER_NAME (variable, name);
  TREE_STATIC (variable) = TREE_USED (variable) = 1;
  TREE_ADDRESSABLE (variable) = 1;
  DECL_ARTIFICIAL (variable) = DECL_IGNORED_P (variable) = 1;
  SET_DECL_ALIGN (variable, data_alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (variable) = 1;
  DECL_INITIAL (variable) = initial;
  if (section)
    set_decl_section_name (variable, section);
  return variable;
}

} // namespace

tree
define_bytes (tree owner, const char *suffix, ir_image image,
              const char *section)
{
  tree bytes = build_string (image.size,
                             reinterpret_cast<const char *> (image.bytes));
  TREE_TYPE (bytes)
      = build_array_type_nelts (unsigned_char_type_node, image.size);
  tree variable = new_variable (owner, suffix, bytes, section);
  TREE_READONLY (variable) = 1;
  varpool_node::finalize_decl (variable);
  return variable;
}

tree
define_words (tree owner, const char *suffix, const std::vector<tree> &words,
              const char *section)
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (size_t i = 0; i < words.size (); i++)
    CONSTRUCTOR_APPEND_ELT (elements, size_int (i),
                            fold_convert (ptr_type_node, words[i]));
  tree initial = build_constructor (
      build_array_type_nelts (ptr_type_node, words.size ()), elements);
  TREE_STATIC (initial) = 1;
  tree variable = new_variable (owner, suffix, initial, section);
  DECL_PRESERVE_P (variable) = section != nullptr;
  if (section)
    DECL_ATTRIBUTES (variable)
        = tree_cons (get_identifier ("retain"), NULL_TREE, NULL_TREE);
  varpool_node::finalize_decl (variable);
  return variable;
}

/* GCC has already marked the functions whose every caller it can see, and
   would specialise them for those callers alone.  */
void
expose_address (tree address)
{
  tree object = TREE_OPERAND (address, 0);
  if (DECL_P (object))
    TREE_ADDRESSABLE (object) = 1;
  if (TREE_CODE (object) != FUNCTION_DECL)
    return;
  define_if_thunk (object);
  if (cgraph_node *node = cgraph_node::get (object))
    node->local = node->ultimate_alias_target ()->local = false;
}

} // namespace davit
