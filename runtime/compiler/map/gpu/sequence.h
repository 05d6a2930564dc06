/* Turning a nest into a sequence of launches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MAP_GPU_SEQUENCE_H
#define DAVIT_MAP_GPU_SEQUENCE_H

#include "loop/analysis/nest.h"

/* Leaves on the host only the control around the launches, from the node FIRST
   on.  The buffers have been mapped, and the parallel loops marked.  */
void launch_nest (nest *, ir_node *first);

/* The first op that would have to run in a kernel, and cannot.  */
obstacle find_foreign_op (nest *);

#endif
