/* The plugin's arguments, -fplugin-arg-davit-KEY[=VALUE].
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/arguments.h"

namespace davit
{
namespace
{

arguments given;

void
add_kernel_globs (arguments &into, const char *value)
{
  for (const char *glob = value;; glob++)
    {
      size_t length = strcspn (glob, ",");
      if (length == 0)
        {
          error_at (UNKNOWN_LOCATION, "davit: empty pattern in %<kernels=%s%>",
                    value);
          return;
        }
      into.kernels.emplace_back (glob, length);
      glob += length;
      if (!*glob)
        return;
    }
}

void
add_selection (arguments &into, const char *file)
{
  into.selections.emplace_back (file);
}

void
add_only (arguments &into, const char *listed)
{
  into.only.emplace_back (listed);
}

/* An argument either sets FLAG, or has a value, which goes to TAKE.  */
struct argument_spec
{
  const char *key;
  bool arguments::*flag;
  void (*take) (arguments &, const char *value);
};

const argument_spec argument_specs[] = {
  { "kernels", nullptr, add_kernel_globs },
  { "relaxed", &arguments::relaxed, nullptr },
  { "all-loops", &arguments::all_loops, nullptr },
  { "select", nullptr, add_selection },
  { "trace", &arguments::trace, nullptr },
  { "remarks", &arguments::remarks, nullptr },
  { "dump", &arguments::dump, nullptr },
  { "no-narrow", &arguments::no_narrow, nullptr },
  { "unchecked", &arguments::unchecked, nullptr },
  { "optional", &arguments::optional, nullptr },
  { "only", nullptr, add_only },
};

void
apply (const argument_spec &spec, const char *value)
{
  if (spec.flag && value)
    error_at (UNKNOWN_LOCATION, "davit: argument %qs takes no value",
              spec.key);
  else if (spec.flag)
    given.*spec.flag = true;
  else if (value && *value)
    spec.take (given, value);
  else
    error_at (UNKNOWN_LOCATION, "davit: argument %qs needs a value", spec.key);
}

void
parse_argument (const plugin_argument &argument)
{
  std::string known;
  for (const argument_spec &spec : argument_specs)
    {
      if (strcmp (spec.key, argument.key) == 0)
        return apply (spec, argument.value);
      known += std::string (known.empty () ? "" : ", ") + spec.key;
    }
  error_at (UNKNOWN_LOCATION, "davit: unknown argument %qs; there are: %s",
            argument.key, known.c_str ());
}

} // namespace

void
parse_arguments (const plugin_name_args &plugin)
{
  for (int i = 0; i < plugin.argc; i++)
    parse_argument (plugin.argv[i]);
}

const arguments &
plugin_arguments ()
{
  return given;
}

} // namespace davit
