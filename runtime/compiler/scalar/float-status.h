/* What floating-point ops do beside their results: they set errno, and raise
   exception flags.  See IR_ERRNO and IR_RAISES.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_SCALAR_FLOAT_STATUS_H
#define DAVIT_SCALAR_FLOAT_STATUS_H

#include "ir/ir.h"

/* Takes IR_ERRNO from each square root whose operand is never negative.  */
void status_drop_needless_errno (ir_function *);

/* Adds the tests that set errno, for each op that will not be a call of libm.
   It comes when no more loops are to be changed.  */
void status_set_errno (ir_function *);

/* For a program that does not look at the flags.  */
void status_ignore_flags (ir_function *);

/* For one that does: rewrites what must be quiet, so that it is.  Returns the
   first node whose flags would still differ from the source's, or null.  */
ir_node *status_keep_flags (ir_function *);

#endif
