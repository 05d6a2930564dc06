/* Values that a loop advances by the same amount in each iteration.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_INDUCTION_H
#define DAVIT_SCALAR_INDUCTION_H

#include "analysis/premise.h"
#include "analysis/range.h"
#include "analysis/recompute.h"

/* In iteration K, the value is its first one plus K * STEP.  */
typedef struct stride
{
  ir_node *step; /* An i64 ahead of the loop; null if there is none.  */
  /* IR_NSW or IR_NUW if that is so without wrapping, for a first value read
     as signed or as unsigned.  STEP is always signed.  */
  unsigned flags;
} stride;

typedef struct inductions
{
  ir_function *fn;
  arena *scratch;
  ir_node *loop;
  recomputer invariants;
  premises going_on;
  stride *strides; /* One for each carried value.  */
} inductions;

/* This and the following leave unused nodes ahead of LOOP.  */
inductions *inductions_of (ir_function *, ir_node *loop, arena *scratch);

/* The stride of any VALUE in the loop.  */
stride stride_of (inductions *, ir_node *value);

/* Replaces the inductions of the `for' LOOP, and its values that lag behind
   the counter, by expressions.  KNOWN is null, or strides that the caller
   has found to hold inside the loop.  Returns whether anything changed.  */
bool close_inductions (ir_function *, ir_node *loop, const stride *known,
                       arena *scratch);

#endif
