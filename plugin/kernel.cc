/* Which functions are kernels, and what their attributes ask for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/kernel.h"

#include <fnmatch.h>

#include "plugin/arguments.h"
#include "plugin/attributes.h"
#include "plugin/intrinsics.h"

namespace davit
{
namespace
{

const struct
{
  const char *name;
  bool kernel_options::*flag;
} option_specs[] = {
  { "relaxed", &kernel_options::relaxed },
  { "independent", &kernel_options::independent },
  { "cpu", &kernel_options::cpu },
  { "cuda", &kernel_options::cuda },
  { "tf32", &kernel_options::tf32 },
};

const char openmp_suffix[] = "._omp_fn.";

/* Whether FUNCTION is what each of OpenMP's threads runs.  It is named after
   the function that has the pragma, and inherits its attributes.  Code for
   another device could not call libdavit.  */
bool
is_openmp_body (tree function)
{
  cgraph_node *node = cgraph_node::get (function);
  return DECL_NAME (function) && node && !node->offloadable
         && strstr (IDENTIFIER_POINTER (DECL_NAME (function)), openmp_suffix);
}

/* Sets the option that ARGUMENT names, if there is one.  */
bool
set_option (kernel_options &options, tree argument)
{
  const char *text = string_argument (argument);
  for (const auto &spec : option_specs)
    if (text && strcmp (text, spec.name) == 0)
      return options.*spec.flag = true;
  return false;
}

/* The parameter of FUNCTION that REFERENCE names or numbers, or null.  */
tree
find_parameter (tree function, tree reference)
{
  const char *name = string_argument (reference);
  unsigned position = 1;
  for (tree parameter = DECL_ARGUMENTS (function); parameter;
       parameter = DECL_CHAIN (parameter), position++)
    if (name ? DECL_NAME (parameter) && id_equal (DECL_NAME (parameter), name)
             : compare_tree_int (reference, position) == 0)
      return parameter;
  return NULL_TREE;
}

/* The references to parameters in FUNCTION's attributes called NAME.  */
std::vector<tree>
parameter_references (tree function, const char *name)
{
  bool only_first = strcmp (name, "davit_range") == 0;
  std::vector<tree> references;
  for (tree list : attribute_arguments (function, name))
    for (; list; list = only_first ? NULL_TREE : TREE_CHAIN (list))
      references.push_back (TREE_VALUE (list));
  return references;
}

bool
is_listed (tree function, const char *name, tree parameter)
{
  for (tree reference : parameter_references (function, name))
    if (find_parameter (function, reference) == parameter)
      return true;
  return false;
}

bool
check_reference (tree decl, const char *name, tree reference)
{
  if (string_argument (reference)
      || (TREE_CODE (reference) == INTEGER_CST
          && tree_int_cst_sgn (reference) > 0))
    return true;
  error_at (DECL_SOURCE_LOCATION (decl),
            "%qs needs the name of a parameter, as a string, or its position, "
            "counted from 1",
            name);
  return false;
}

/* Checks that the parameters in FUNCTION's attributes called NAME exist, and
   have types that SUITS accepts and WANTED describes.  */
void
check_parameters (tree function, const char *name, bool (*suits) (tree type),
                  const char *wanted)
{
  location_t where = DECL_SOURCE_LOCATION (function);
  for (tree reference : parameter_references (function, name))
    {
      tree parameter = find_parameter (function, reference);
      if (!parameter)
        error_at (where, "%qs: %qD has no parameter %E", name, function,
                  reference);
      else if (!error_operand_p (parameter) && !suits (TREE_TYPE (parameter)))
        error_at (where, "%qs: %qD is not %s", name, parameter, wanted);
    }
}

bool
is_integer (tree type)
{
  return INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64;
}

bool
is_number (tree type)
{
  return is_integer (type)
         || (SCALAR_FLOAT_TYPE_P (type) && TYPE_PRECISION (type) <= 64);
}

bool
is_scalar (tree type)
{
  return is_number (type) || POINTER_TYPE_P (type);
}

} // namespace

bool
is_kernel (tree function)
{
  if (!DECL_NAME (function)
      || (DECL_ARTIFICIAL (function) && !is_openmp_body (function))
      || is_header_name (function))
    return false;
  if (lookup_attribute ("davit_kernel", DECL_ATTRIBUTES (function)))
    return true;
  std::string name = IDENTIFIER_POINTER (DECL_NAME (function));
  name = name.substr (0, name.find (openmp_suffix));
  for (const std::string &glob : plugin_arguments ().kernels)
    if (fnmatch (glob.c_str (), name.c_str (), 0) == 0)
      return true;
  return false;
}

void
adopt_as_kernel (tree helper, tree kernel)
{
  tree options = NULL_TREE;
  for (tree list : attribute_arguments (kernel, "davit_kernel"))
    for (; list; list = TREE_CHAIN (list))
      if (strcmp (string_argument (TREE_VALUE (list)), "cpu") == 0
          || strcmp (string_argument (TREE_VALUE (list)), "cuda") == 0)
        options = build_tree_list (NULL_TREE, TREE_VALUE (list));
  DECL_ATTRIBUTES (helper) = tree_cons (get_identifier ("davit_kernel"),
                                        options, DECL_ATTRIBUTES (helper));
}

kernel_options
options_of_kernel (tree kernel)
{
  kernel_options options;
  options.relaxed = plugin_arguments ().relaxed
                    || opt_for_fn (kernel, flag_associative_math)
                    || opt_for_fn (kernel, flag_unsafe_math_optimizations);
  for (tree list : attribute_arguments (kernel, "davit_kernel"))
    for (; list; list = TREE_CHAIN (list))
      set_option (options, TREE_VALUE (list));
  options.relaxed |= options.tf32;
  /* Its outermost loops are not those of the source.  */
  if (is_openmp_body (kernel))
    options = { options.relaxed, false, true, false };
  return options;
}

parameter_options
options_of_parameter (tree kernel, tree parameter)
{
  parameter_options options;
  options.is_constexpr = is_listed (kernel, "davit_constexpr", parameter);
  options.is_dynamic = is_listed (kernel, "davit_dynamic", parameter);
  for (tree list : attribute_arguments (kernel, "davit_range"))
    if (find_parameter (kernel, TREE_VALUE (list)) == parameter)
      {
        options.has_range = true;
        options.lower = tree_to_shwi (TREE_VALUE (chain_index (1, list)));
        options.upper = tree_to_shwi (TREE_VALUE (chain_index (2, list)));
      }
  return options;
}

bool
check_kernel_options (tree decl, const char *name, tree arguments)
{
  kernel_options options;
  for (; arguments; arguments = TREE_CHAIN (arguments))
    if (!set_option (options, TREE_VALUE (arguments)))
      {
        error_at (DECL_SOURCE_LOCATION (decl),
                  "%qs has no option %E; there are %<relaxed%>, "
                  "%<independent%>, %<cpu%> and %<cuda%>",
                  name, TREE_VALUE (arguments));
        return false;
      }
  return true;
}

bool
check_parameter_list (tree decl, const char *name, tree arguments)
{
  for (; arguments; arguments = TREE_CHAIN (arguments))
    if (!check_reference (decl, name, TREE_VALUE (arguments)))
      return false;
  return true;
}

bool
check_parameter_range (tree decl, const char *name, tree arguments)
{
  tree lower = TREE_VALUE (chain_index (1, arguments));
  tree upper = TREE_VALUE (chain_index (2, arguments));
  if (!check_reference (decl, name, TREE_VALUE (arguments)))
    return false;
  if (!tree_fits_shwi_p (lower) || !tree_fits_shwi_p (upper))
    error_at (DECL_SOURCE_LOCATION (decl),
              "the bounds of %qs must be integer constants that fit %qs", name,
              "int64_t");
  else if (tree_to_shwi (lower) > tree_to_shwi (upper))
    error_at (DECL_SOURCE_LOCATION (decl), "%qs is empty: %E is above %E",
              name, lower, upper);
  else
    return true;
  return false;
}

void
check_kernel_definition (tree function)
{
  location_t where = DECL_SOURCE_LOCATION (function);
  check_parameters (function, "davit_constexpr", is_number,
                    "a number of at most 64 bits");
  check_parameters (function, "davit_dynamic", is_scalar,
                    "a pointer, or a number of at most 64 bits");
  check_parameters (function, "davit_range", is_integer,
                    "an integer of at most 64 bits");

  for (tree parameter = DECL_ARGUMENTS (function); parameter;
       parameter = DECL_CHAIN (parameter))
    {
      parameter_options options = options_of_parameter (function, parameter);
      if (options.is_constexpr && options.is_dynamic)
        error_at (where, "%qD cannot be both %qs and %qs", parameter,
                  "davit_constexpr", "davit_dynamic");
    }
  kernel_options options = options_of_kernel (function);
  if (options.cpu && options.cuda)
    error_at (where, "%qD cannot be both a %<cpu%> and a %<cuda%> kernel",
              function);
}

} // namespace davit
