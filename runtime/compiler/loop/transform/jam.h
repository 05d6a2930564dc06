/* Unrolling a loop and fusing the copies of the loops inside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_LOOP_TRANSFORM_JAM_H
#define DAVIT_LOOP_TRANSFORM_JAM_H

#include "ir/ir.h"

/* Replaces LOOP, which is independent, carries nothing and has a constant
   number of iterations, by all of them run in step.  */
void jam (ir_function *, ir_node *loop);

#endif
