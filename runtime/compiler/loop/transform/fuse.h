/* Joining loops that go over the same memory one after the other.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_TRANSFORM_FUSE_H
#define DAVIT_LOOP_TRANSFORM_FUSE_H

#include "loop/analysis/nest.h"

/* How many of the COUNT LOOPS, from the first on, look worth guarding as one
   nest so that they can be fused.  At least 1.  */
unsigned count_fusible (ir_function *, ir_node *const *loops, unsigned count);

/* Adds a loop of one iteration that holds copies of those, and whose results
   take the place of theirs.  */
ir_node *bundle_loops (ir_function *, ir_node *const *loops, unsigned count);

/* Undoes that.  */
void drop_bundle (ir_node *bundle, ir_node *const *loops, unsigned count);

/* Fuses the parallel loops that stay parallel together.  It needs the overlap
   guards, and leaves the nest refreshed.  */
void fuse_loops (nest *);

#endif
