/* Checking that a function obeys ops.def.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_VERIFY_H
#define DAVIT_IR_VERIFY_H

#include "ir/ir.h"

/* Null, or the first thing that is wrong with FN.  */
const char *ir_verify (const ir_function *fn);

#endif
