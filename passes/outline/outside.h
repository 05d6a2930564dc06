/* Accesses outside a kernel's regions, to data that may be on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_OUTSIDE_H
#define DAVIT_PASSES_OUTLINE_OUTSIDE_H

#include "passes/outline/guard.h"

namespace davit
{

/* Whether any function of the unit calls the one with NAME.  */
bool unit_calls (const char *name);

/* The current function's statements that access an array outside REGIONS.  */
std::vector<gimple *> outside_accesses (const std::vector<outline> &regions);

/* Makes ACCESSES go through libdavit, and brings the function up to date.  */
void view_accesses (const std::vector<gimple *> &accesses,
                    const entry_points &, bool takes_device_pointers);

} // namespace davit

#endif
