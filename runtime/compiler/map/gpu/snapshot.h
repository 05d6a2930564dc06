/* Loading from a copy what a later iteration overwrites.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_SNAPSHOT_H
#define DAVIT_MAP_GPU_SNAPSHOT_H

#include "map/gpu/buffers.h"

/* Whether memory would not order LOOP if some loads saw it as it was ahead of
   the nest's outermost loop around them.  If so, adds those to LOADS.  */
bool is_freed_by_snapshot (nest *, const ir_node *loop, access_list *loads);

/* Once the buffers are mapped, takes the snapshots for LOADS.  */
void take_snapshots (const buffer_set *, const access_list *loads);

#endif
