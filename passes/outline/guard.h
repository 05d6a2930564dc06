/* Putting the call of libdavit around a region's original loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_GUARD_H
#define DAVIT_PASSES_OUTLINE_GUARD_H

#include "passes/outline/boundary.h"

namespace davit
{

/* The declarations of the functions in abi/region.h and abi/view.h.  A unit
 * has one set.  */
struct entry_points
{
  entry_points ();
  tree launch, resume, finish, view_begin, view_end;
};

/* Guards all the REGIONS of the current function, and brings its SSA form,
   loops and call edges up to date.  */
void insert_guards (const std::vector<outline> &regions, const entry_points &);

} // namespace davit

#endif
