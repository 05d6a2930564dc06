/* The signatures by which callers check operators.
   SPDX-License-Identifier: GPL-3.0-or-later

     int (tensor *restrict out, size_t n)
       =>  "int (struct tensor *, long unsigned int)"

   Objects compare these strings, so they must not depend on typedefs or on the
   version of GCC, as its own printer's do.  Everything that derives a type
   follows that type: a pointer to a function is "int (void) *".  */

#include "passes/select/unit.h"

#include "plugin/attributes.h"

namespace davit
{
namespace
{

/* The space keeps it from users.  */
const char signature_attribute[] = "davit signature";

std::string spell (tree type);

/* Its tag or its keywords or, failing those, its first typedef.  */
std::string
type_name (tree type)
{
  tree name = TYPE_IDENTIFIER (TYPE_MAIN_VARIANT (type));
  if (!name)
    for (; typedef_variant_p (type);
         type = DECL_ORIGINAL_TYPE (TYPE_NAME (type)))
      name = TYPE_IDENTIFIER (type);
  return name ? IDENTIFIER_POINTER (name) : "{...}";
}

std::string
spell_qualified (tree type)
{
  return spell (type) + (TYPE_READONLY (type) ? " const" : "")
         + (TYPE_VOLATILE (type) ? " volatile" : "");
}

std::string
spell_parameters (tree function)
{
  std::string text;
  for (tree rest = TYPE_ARG_TYPES (function);
       rest && !VOID_TYPE_P (TREE_VALUE (rest)); rest = TREE_CHAIN (rest))
    text += (text.empty () ? "" : ", ") + spell (TREE_VALUE (rest));
  if (stdarg_p (function))
    return text + ", ...";
  return text.empty () ? "void" : text;
}

std::string
spell_length (tree array)
{
  tree last
      = TYPE_DOMAIN (array) ? TYPE_MAX_VALUE (TYPE_DOMAIN (array)) : NULL_TREE;
  return last && tree_fits_uhwi_p (last)
             ? std::to_string (tree_to_uhwi (last) + 1)
             : "";
}

std::string
spell (tree type)
{
  switch (TREE_CODE (type))
    {
    case FUNCTION_TYPE:
      return spell (TREE_TYPE (type)) + " (" + spell_parameters (type) + ")";
    case POINTER_TYPE:
      return spell_qualified (TREE_TYPE (type)) + " *";
    case ARRAY_TYPE:
      return spell_qualified (TREE_TYPE (type)) + " [" + spell_length (type)
             + "]";
    case VECTOR_TYPE:
      return spell (TREE_TYPE (type)) + " vector ("
             + std::to_string (int_size_in_bytes (type)) + ")";
    case RECORD_TYPE:
      return "struct " + type_name (type);
    case UNION_TYPE:
      return "union " + type_name (type);
    case ENUMERAL_TYPE:
      return "enum " + type_name (type);
    default:
      return type_name (type);
    }
}

void
note_operator (tree decl)
{
  std::string text = spell (TREE_TYPE (decl));
  DECL_ATTRIBUTES (decl)
      = tree_cons (get_identifier (signature_attribute),
                   build_tree_list (NULL_TREE, get_identifier (text.c_str ())),
                   DECL_ATTRIBUTES (decl));
}

void
note_question (gcall *call)
{
  tree type = TREE_TYPE (TREE_TYPE (gimple_call_arg (call, 1)));
  if (TREE_CODE (type) != FUNCTION_TYPE)
    error_at (gimple_location (call),
              "a signature is a function type, which %qT is not", type);
  gimple_call_set_arg (call, 1, build_text (spell (type)));
}

} // namespace

void
note_signatures ()
{
  if (in_lto_p)
    return;
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION (function)
    {
      if (lookup_attribute ("davit_operator",
                            DECL_ATTRIBUTES (function->decl)))
        note_operator (function->decl);
      for (cgraph_edge *edge = function->callees; edge;
           edge = edge->next_callee)
        if (is_call_of (edge->call_stmt, signature_function))
          note_question (edge->call_stmt);
    }
}

const char *
noted_signature (tree decl)
{
  tree noted = TREE_VALUE (attribute_arguments (decl, signature_attribute)[0]);
  return arena_strdup (unit_program ().memory, IDENTIFIER_POINTER (noted));
}

} // namespace davit
