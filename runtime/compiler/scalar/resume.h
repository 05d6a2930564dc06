/* Starting a function between two iterations of one of its outermost loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_RESUME_H
#define DAVIT_SCALAR_RESUME_H

#include "ir/ir.h"

/* Makes FN do only what is left to do as an iteration of LOOP starts.  STATE
   has the values that the caller can supply then.  A carried value that is not
   among them must be dead there, or still have its initial value.  For a
   `local' the caller supplies the address of its contents.

   Returns the new input for each of STATE, with no slot yet, or null for one
   that is not needed.  If STATE is not enough, returns null, and FN is of no
   more use.  */
ir_node **resume_loop (ir_function *fn, ir_node *loop, ir_nodes state);

/* The values that CHECKPOINT lists.  */
ir_nodes checkpoint_state (ir_function *, const ir_node *checkpoint);

/* The slot of value number INDEX of those.  */
static inline unsigned
checkpoint_slot (const ir_node *checkpoint, unsigned index)
{
  return (unsigned)ir_operand (checkpoint, 2 * index + 1)->imm;
}

void checkpoint_add (ir_function *, ir_node *checkpoint, ir_node *value,
                     unsigned slot);

/* Makes value number INDEX an undef.  */
void checkpoint_forget (ir_function *, ir_node *checkpoint, unsigned index);

/* Takes the checkpoints out of FN, and starts it at the one with NUMBER,
   unless that is zero.  False if it cannot.  */
bool resume_at_checkpoint (ir_function *fn, unsigned number);

#endif
