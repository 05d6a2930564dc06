/* GCC's headers, and all that differs between its versions, 11 to 16.
   SPDX-License-Identifier: GPL-3.0-or-later

   Every file of the plugin starts with this one.  */

#ifndef DAVIT_PLUGIN_GCC_H
#define DAVIT_PLUGIN_GCC_H

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR

/* GCC's headers poison names that these use, and GCC 11 has no macros that
   ask for them.  */
#include <functional>
#include <memory>

/* They depend on each other in this order.  */
/* clang-format off */
#include <gcc-plugin.h>
#include <tree.h>
#include <gimple.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <diagnostic.h>
#include <fold-const.h>
#include <attribs.h>
#include <cfgloop.h>
#include <context.h>
#include <gimple-iterator.h>
/* clang-format on */

#define DAVIT_GCC_MAJOR (BUILDING_GCC_VERSION / 1000)

namespace davit
{

/* Registers the attributes in SPECS under SCOPE.  GCC keeps pointers to them.
   SPECS has COUNT entries, and after them one of zeros.  */
inline void
register_attribute_scope (const char *scope, const attribute_spec *specs,
                          size_t count ATTRIBUTE_UNUSED)
{
#if DAVIT_GCC_MAJOR >= 14
  register_scoped_attributes (
      { scope, array_slice<const attribute_spec> (specs, count) }, false);
#else
  register_scoped_attributes (specs, scope);
#endif
}

inline bool
has_prefix (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

/* Whether GCC, when it optimises, turns pow (x, 2) into x * x.  */
inline bool
multiplies_to_square ()
{
  return !optimize_debug && (DAVIT_GCC_MAJOR < 15 || !flag_errno_math);
}

/* Whether code is to have counters for gcov or for a profile.  */
inline bool
counts_branches ()
{
#if DAVIT_GCC_MAJOR >= 14
  if (condition_coverage_flag)
    return true;
#endif
#if DAVIT_GCC_MAJOR >= 15
  if (path_coverage_flag)
    return true;
#endif
  return profile_arc_flag;
}

/* Whether FUNCTION is to check its comparisons or its control flow twice.  */
inline bool
hardens_branches (tree function ATTRIBUTE_UNUSED)
{
#if DAVIT_GCC_MAJOR >= 14
  if (opt_for_fn (function, flag_harden_control_flow_redundancy))
    return true;
#endif
#if DAVIT_GCC_MAJOR >= 12
  return opt_for_fn (function, flag_harden_compares)
         || opt_for_fn (function, flag_harden_conditional_branches);
#else
  return false;
#endif
}

inline void
silence_warnings (gimple *statement)
{
#if DAVIT_GCC_MAJOR >= 12
  /* With a location, this would silence the user's code there too.  */
  gcc_assert (!gimple_has_location (statement));
  suppress_warning (statement);
#else
  gimple_set_no_warning (statement, true);
#endif
}

} // namespace davit

#endif
