/* Cutting a parallel loop into chunks, so that it runs while its data travels.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_CHUNKS_H
#define DAVIT_MAP_GPU_CHUNKS_H

#include "map/gpu/buffers.h"

/* If the nest ends with a loop that can be cut, marks the buffers so and
   returns it.  They have not been mapped yet.  */
ir_node *offer_chunks (buffer_set *);

/* Once they have, cuts that LOOP into as many chunks as `map' asks for.  */
void cut_into_chunks (buffer_set *, ir_node *loop);

#endif
