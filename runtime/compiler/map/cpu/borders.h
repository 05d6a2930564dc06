/* Splitting the borders of a loop from its interior.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_BORDERS_H
#define DAVIT_MAP_CPU_BORDERS_H

#include "loop/analysis/nest.h"

/* Gives the first and last iterations of a parallel loop, where clamps and
   edge tests act, loops of their own.  The dependences must be fixed.  */
void split_borders (nest *);

/* Cuts the innermost ones where an index wraps round further inside.  */
void split_runs (nest *);

#endif
