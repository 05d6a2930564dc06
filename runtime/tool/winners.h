/* Choosing the regions of a run that gained, and writing them as a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TOOL_WINNERS_H
#define DAVIT_TOOL_WINNERS_H

#include "tool/profile.h"
#include "tool/run-report.h"

/* Adds them to INTO, the greatest saving first.  */
void winners_choose (arena *, const run_report *, profile *into);

/* Replaces the file at PATH in one step.  False after saying why not.  */
bool winners_write (arena *, const profile *, const char *path);

#endif
