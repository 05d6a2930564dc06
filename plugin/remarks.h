/* Telling the user what became of each loop.
   SPDX-License-Identifier: GPL-3.0-or-later

   A remark goes to the pass's dump, to -fopt-info and, with the argument
   `remarks', to the terminal as a note.  */

#ifndef DAVIT_PLUGIN_REMARKS_H
#define DAVIT_PLUGIN_REMARKS_H

#include "plugin/runtime.h"

namespace davit
{

/* What keeps some code out of a region.  */
struct obstacle
{
  davit_reason reason = DAVIT_REASON_NONE;
  location_t location = UNKNOWN_LOCATION;
  std::string culprit; /* Names what stands at LOCATION.  */

  explicit operator bool () const { return reason != DAVIT_REASON_NONE; }
};

void remark_success (location_t, const std::string &text);
void remark_failure (location_t, const std::string &text);

/* Says that the SUBJECT at LOCATION is not taken, why, and what would help. */
void remark_refusal (location_t location, const char *subject,
                     const obstacle &);

/* Says that it is not taken because, for REASON, it cannot gain.  */
void remark_hopeless (location_t location, const char *subject,
                      davit_reason reason);

/* Where the user's code has STATEMENT, which a macro may have made.  */
location_t source_place (const gimple *statement);

/* NODE as the source would spell it.  */
std::string spelling (tree node);

} // namespace davit

#endif
