/* Registering the plugin's attributes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/attributes.h"

#include "plugin/kernel.h"
#include "plugin/operators.h"

namespace davit
{
namespace
{

const char prefix[] = "davit_";
const int any_number = -1;

struct attribute
{
  const char *name;
  int min_arguments, max_arguments;
  tree_code applies_to; /* FUNCTION_DECL or VAR_DECL.  */
  /* Whether DECL may have these ARGUMENTS; gives an error if not.  */
  bool (*check) (tree decl, const char *name, tree arguments);
};

const attribute attributes[] = {
  { "davit_kernel", 0, any_number, FUNCTION_DECL, check_kernel_options },
  { "davit_constexpr", 1, any_number, FUNCTION_DECL, check_parameter_list },
  { "davit_dynamic", 1, any_number, FUNCTION_DECL, check_parameter_list },
  { "davit_range", 3, 3, FUNCTION_DECL, check_parameter_range },
  { "davit_operator", 1, any_number, FUNCTION_DECL, check_operator },
  { "davit_class", 1, 1, VAR_DECL, check_class },
};

const char *
short_name (const attribute &entry)
{
  return entry.name + strlen (prefix);
}

const attribute &
find_attribute (tree name)
{
  for (const attribute &entry : attributes)
    if (is_attribute_p (entry.name, name)
        || is_attribute_p (short_name (entry), name))
      return entry;
  gcc_unreachable ();
}

tree
handle_attribute (tree *decl, tree name, tree arguments, int, bool *skip)
{
  const attribute &entry = find_attribute (name);
  *skip = true;
  for (tree rest = arguments; rest; rest = TREE_CHAIN (rest))
    if (error_operand_p (TREE_VALUE (rest)))
      return NULL_TREE;

  if (TREE_CODE (*decl) != entry.applies_to)
    error_at (DECL_SOURCE_LOCATION (*decl), "%qs applies only to %s",
              entry.name,
              entry.applies_to == FUNCTION_DECL ? "functions" : "variables");
  else if (entry.check (*decl, entry.name, arguments))
    DECL_ATTRIBUTES (*decl) = tree_cons (get_identifier (entry.name),
                                         arguments, DECL_ATTRIBUTES (*decl));
  return NULL_TREE;
}

attribute_spec
make_spec (const attribute &entry, const char *name)
{
  attribute_spec spec = {};
  spec.name = name;
  spec.min_length = entry.min_arguments;
  spec.max_length = entry.max_arguments;
  spec.decl_required = true;
  spec.handler = handle_attribute;
  return spec;
}

} // namespace

void
register_attributes ()
{
  const size_t count = ARRAY_SIZE (attributes);
  static attribute_spec plain[count], scoped[count + 1];
  for (size_t i = 0; i < count; i++)
    {
      plain[i] = make_spec (attributes[i], attributes[i].name);
      scoped[i] = make_spec (attributes[i], short_name (attributes[i]));
      register_attribute (&plain[i]);
    }
  register_attribute_scope ("davit", scoped, count);
}

const char *
string_argument (tree argument)
{
  if (TREE_CODE (argument) != STRING_CST
      || TYPE_PRECISION (TREE_TYPE (TREE_TYPE (argument))) != BITS_PER_UNIT)
    return nullptr;
  return TREE_STRING_POINTER (argument);
}

std::vector<tree>
attribute_arguments (tree decl, const char *name)
{
  std::vector<tree> lists;
  for (tree found = lookup_attribute (name, DECL_ATTRIBUTES (decl)); found;
       found = lookup_attribute (name, TREE_CHAIN (found)))
    lists.push_back (TREE_VALUE (found));
  return lists;
}

} // namespace davit
