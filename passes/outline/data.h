/* Defining the data that libdavit reads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_DATA_H
#define DAVIT_PASSES_OUTLINE_DATA_H

#include "plugin/runtime.h"

namespace davit
{

/* Each defines a variable that is named after the function OWNER and SUFFIX,
   and returns it.  Those of one SECTION lie end to end.  */
tree define_bytes (tree owner, const char *suffix, ir_image,
                   const char *section = nullptr);
/* One in a SECTION stays, although nothing refers to it.  */
tree define_words (tree owner, const char *suffix, const std::vector<tree> &,
                   const char *section = nullptr);

/* Makes ready the variable or function whose ADDRESS libdavit is given.  */
void expose_address (tree address);

} // namespace davit

#endif
