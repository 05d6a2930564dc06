/* Keeping only the regions and functions that a profile lists.
   SPDX-License-Identifier: GPL-3.0-or-later

   davit-gcc reads the profile, and passes it on as arguments.  Without those,
   everything is listed.  */

#ifndef DAVIT_PASSES_OUTLINE_PROFILE_H
#define DAVIT_PASSES_OUTLINE_PROFILE_H

#include "passes/outline/boundary.h"

namespace davit
{

/* Of all the REGIONS of the current function.  Whether it dropped any.  */
bool drop_unlisted (std::vector<outline> &regions);

bool profile_lists_function (ir_image description);

} // namespace davit

#endif
