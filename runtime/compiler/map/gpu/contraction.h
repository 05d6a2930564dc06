/* Tiles in shared memory and in registers, for contractions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_CONTRACTION_H
#define DAVIT_MAP_GPU_CONTRACTION_H

#include "map/gpu/band.h"

/* Whether the band's last two loops hold a serial one, in which each load
   depends on just one of them.  */
bool is_contraction (const band *);

/* If so, gives each block a tile of those two.  Returns its threads.  */
unsigned share_in_tiles (band *, bool large);

/* Replaces those two loops by one block's tile.  */
void tile_contraction (kernel *, const band *);

#endif
