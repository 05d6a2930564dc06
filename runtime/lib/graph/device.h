/* Running a segment on the GPU, with its data left there.
   SPDX-License-Identifier: MIT  */

#ifndef DAVIT_LIB_GRAPH_DEVICE_H
#define DAVIT_LIB_GRAPH_DEVICE_H

#include "lib/graph/plan.h"

/* Sets the segment's ARRAYS from its extents.  False if memory is short.  */
bool device_find_arrays (const davit_graph *, struct segment *);

/* Whether some of the segment's data is on a GPU, or should go there.  */
bool device_is_wanted (const struct segment *);

void device_run (davit_graph *, struct segment *, bool wants_threads);

/* Takes the graph's buffers off the GPU.  The first keeps their contents.  */
void device_return_buffers (davit_graph *);
void device_drop_buffers (davit_graph *);

#endif
