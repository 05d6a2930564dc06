/* Making a parallel loop of two serial ones, along their diagonals.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_SKEW_H
#define DAVIT_MAP_GPU_SKEW_H

#include "loop/analysis/nest.h"

/* Does so wherever the dependences allow it, outside the marked loops, and
   marks the new ones.  Returns whether there is such a place.  */
bool skew_wavefronts (nest *, bool only_ask);

#endif
