/* Tiling a time loop together with the sweeps inside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_CPU_TIME_TILE_H
#define DAVIT_MAP_CPU_TIME_TILE_H

#include "loop/analysis/nest.h"

/* Whether LOOP is still the stencil that fix_dependences found.  */
bool can_tile_time (nest *, const ir_node *loop);

/* Tiles LOOP, which stays in use as the loop over one tile's steps, as its
   sweeps do.  */
void tile_time (nest *, ir_node *loop, bool threads);

#endif
