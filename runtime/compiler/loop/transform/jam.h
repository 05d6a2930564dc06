/* Unrolling a loop and fusing the copies of the loops inside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_TRANSFORM_JAM_H
#define DAVIT_LOOP_TRANSFORM_JAM_H

#include "ir/ir.h"

/* Replaces LOOP, which is independent, carries nothing and has a constant
   number of iterations, by all of them run in step.  */
void jam (ir_function *, ir_node *loop);

/* Puts a loop ahead of the counted OUTER that takes its iterations COPIES at a
   time, and leaves it the rest.  They run in step up to the end of INNER, a
   loop in it, and then one by one.  That first part must not depend on an
   earlier iteration, nor write anything.  */
void jam_up_to (ir_function *, ir_node *outer, const ir_node *inner,
                unsigned copies);

#endif
