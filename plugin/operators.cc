/* The attributes of operators and classes, and the unit's selection.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/operators.h"

#include <cpplib.h>
#include <file-prefix-map.h>

#include "plugin/arguments.h"
#include "plugin/attributes.h"

/* Only front ends have a preprocessor, and lto1 loads the plugin too.  */
extern cpp_reader *parse_in __attribute__ ((weak));

/* GCC does not install mkdeps.h.  */
class mkdeps;
void deps_add_dep (mkdeps *, const char *);

namespace davit
{
namespace
{

const char key_option[] = "key=";

/* Reads the arguments of an attribute of DECL into RESULT.  Returns the first
   one that is wrong, or null.  */
tree
parse_registration (tree decl, tree arguments, registration &result)
{
  result = {};
  result.name = string_argument (TREE_VALUE (arguments));
  result.flags = VAR_P (decl) ? DAVIT_IS_CLASS : 0;
  if (!result.name || !select_is_name (result.name))
    return arguments;

  for (tree rest = TREE_CHAIN (arguments); rest; rest = TREE_CHAIN (rest))
    {
      const char *option = string_argument (TREE_VALUE (rest));
      if (option && strcmp (option, "training") == 0)
        result.flags |= DAVIT_IS_TRAINING;
      else if (option && !result.key
               && strncmp (option, key_option, strlen (key_option)) == 0
               && select_is_kernel_key (option + strlen (key_option)))
        result.key = option + strlen (key_option);
      else
        return rest;
    }

  arena *memory = unit_program ().memory;
  result.name = arena_strdup (memory, result.name);
  result.key
      = result.key ? arena_strdup (memory, result.key) : DAVIT_DEFAULT_KEY;
  return NULL_TREE;
}

bool
check_registration (tree decl, const char *name, tree arguments,
                    registration &parsed)
{
  location_t where = DECL_SOURCE_LOCATION (decl);
  tree wrong = parse_registration (decl, arguments, parsed);
  if (wrong == arguments)
    error_at (where, "%qs needs a name: a string of printable characters",
              name);
  else if (wrong)
    error_at (where,
              "bad option %qE of %qs; it takes %qs, and one key such as %qs",
              TREE_VALUE (wrong), name, "training", "key=v1/6;0,1|6;0,1");
  if (wrong)
    return false;

  /* GCC must not drop it as unused before the table refers to it.  */
  TREE_USED (decl) = DECL_PRESERVE_P (decl) = true;
  return true;
}

selection *loaded;

void
add_selection (const char *file)
{
  if (mkdeps *dependencies = cpp_get_deps (parse_in))
    deps_add_dep (dependencies, file);
  arena *memory = unit_program ().memory;
  select_error problem;
  selection *next = selection_read (memory, file, &problem);
  if (!next)
    error_at (UNKNOWN_LOCATION, "%s: %s",
              select_place_text (memory, problem.place), problem.cause);
  else if (loaded)
    selection_merge (loaded, next);
  else
    loaded = next;
}

} // namespace

bool
check_operator (tree decl, const char *name, tree arguments)
{
  registration parsed;
  if (!check_registration (decl, name, arguments, parsed))
    return false;
  program_declare (&unit_program (), parsed.name, parsed.key);
  return true;
}

bool
check_class (tree decl, const char *name, tree arguments)
{
  registration parsed;
  if (is_global_var (decl) && !DECL_THREAD_LOCAL_P (decl))
    return check_registration (decl, name, arguments, parsed);
  error_at (DECL_SOURCE_LOCATION (decl),
            "%qs needs an object with static storage", name);
  return false;
}

std::vector<registration>
registrations_of (tree decl)
{
  /* GCC's own copies of a function, as for OpenMP, inherit its attributes.  */
  std::vector<registration> found;
  if (DECL_ARTIFICIAL (decl))
    return found;

  const char *name = VAR_P (decl) ? "davit_class" : "davit_operator";
  for (tree arguments : attribute_arguments (decl, name))
    {
      registration parsed;
      parse_registration (decl, arguments, parsed);
      parsed.place.file
          = arena_strdup (unit_program ().memory,
                          remap_macro_filename (DECL_SOURCE_FILE (decl)));
      parsed.place.line = DECL_SOURCE_LINE (decl);
      auto same = std::find_if (found.begin (), found.end (),
                                [&] (const registration &other) {
                                  return registrations_clash (&parsed, &other);
                                });
      if (same == found.end ())
        found.push_back (parsed);
      else
        same->flags |= parsed.flags;
    }
  return found;
}

void
load_selection ()
{
  for (const std::string &file : plugin_arguments ().selections)
    add_selection (file.c_str ());
}

const selection &
unit_selection ()
{
  if (!loaded)
    {
      loaded = selection_new (unit_program ().memory);
      loaded->has_all_operators = true;
    }
  return *loaded;
}

program &
unit_program ()
{
  static program *only = program_new (arena_new ());
  return *only;
}

} // namespace davit
