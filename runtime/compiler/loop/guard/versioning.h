/* Setting a copy of a loop nest under its guards; see nest.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_GUARD_VERSIONING_H
#define DAVIT_LOOP_GUARD_VERSIONING_H

#include "loop/analysis/nest.h"

/* Starts a nest for a copy of LOOP.  All of it is inside the branch that it
   returns, so that it can be dropped at once.  */
ir_node *open_version (nest *, ir_node *loop);

/* Fills in the version's slow path.  While nothing is written, the loops in
   the object are that path, unless LOOP has levels to fall back on.  */
void close_version (nest *, ir_node *wrapper, ir_node *loop);

#endif
