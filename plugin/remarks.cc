/* Telling the user what became of each loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/remarks.h"

#include <tree-pretty-print.h>

#include "plugin/arguments.h"

namespace davit
{
namespace
{

void
remark (dump_flags_t kind, location_t location, const std::string &text)
{
  if (dump_enabled_p ())
    dump_printf_loc (kind, dump_user_location_t::from_location_t (location),
                     "davit: %s\n", text.c_str ());
  if (plugin_arguments ().remarks)
    inform (location, "davit: %s", text.c_str ());
}

} // namespace

void
remark_success (location_t location, const std::string &text)
{
  remark (MSG_OPTIMIZED_LOCATIONS, location, text);
}

void
remark_failure (location_t location, const std::string &text)
{
  remark (MSG_MISSED_OPTIMIZATION, location, text);
}

void
remark_refusal (location_t location, const char *subject, const obstacle &why)
{
  const struct davit_reason_text *words = davit_reason_text (why.reason);
  remark_failure (location, std::string (subject) + " not taken: "
                                + words->cause + " [" + words->key + "]");
  remark_failure (LOCATION_LOCUS (why.location) ? why.location : location,
                  why.culprit + " is in the way; " + words->remedy);
}

void
remark_hopeless (location_t location, const char *subject, davit_reason reason)
{
  const struct davit_reason_text *words = davit_reason_text (reason);
  remark_failure (location, std::string (subject) + " not worth taking: "
                                + words->cause + " [" + words->key + "]");
}

location_t
source_place (const gimple *statement)
{
  return expansion_point_location (
      LOCATION_LOCUS (gimple_location (statement)));
}

std::string
spelling (tree node)
{
  pretty_printer printer;
  dump_generic_node (&printer, node, 0, TDF_SLIM, false);
  return pp_formatted_text (&printer);
}

} // namespace davit
