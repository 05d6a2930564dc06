/* Tiles in shared memory and in registers, for contractions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_CONTRACTION_H
#define DAVIT_MAP_GPU_CONTRACTION_H

#include "abi/mma.h"
#include "map/gpu/band.h"

/* Whether the band's last two loops hold a serial one, in which each load
   depends on just one of them.  */
bool is_contraction (const band *);

/* If so, whether tensor cores could make its sum, and as what *FORM.  */
bool suits_tensor_cores (const band *, enum davit_mma *form);

/* Gives each block a tile of those two.  Returns its threads.  */
unsigned share_in_tiles (band *, bool large, bool with_tensor_cores);

/* Replaces those two loops by one block's tile.  */
void tile_contraction (kernel *, const band *, bool with_tensor_cores);

#endif
