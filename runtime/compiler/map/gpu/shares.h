/* Choosing how many iterations a thread takes at once, and how a block's
   threads are laid over a band.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_SHARES_H
#define DAVIT_MAP_GPU_SHARES_H

#include "map/gpu/band.h"

/* Shares the band out among THREADS threads of a block.  With VECTORS, in a
   way that lets neighbouring accesses be merged.  */
void share_among (band *, unsigned threads, bool vectors);

/* Why a serial loop might take several iterations at once.  */
typedef struct widening
{
  bool vectors; /* To merge its accesses.  */
  bool depth;   /* There are too few other threads to fill its waits.  */
} widening;

/* Does so for LOOP, or for the innermost ones in it; and in BLOCK.  */
void widen_serial_loop (nest *, ir_node *loop, widening);
void widen_serial_loops (nest *, const ir_block *block, widening);

#endif
