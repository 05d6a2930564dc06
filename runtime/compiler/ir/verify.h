/* Checking that a function obeys ops.def.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_VERIFY_H
#define DAVIT_IR_VERIFY_H

#include "ir/ir.h"

enum
{
  IR_MAX_DEPTH = 256, /* Of blocks, so that passes can recurse.  */
  IR_MAX_LANES = 8192,
  IR_MAX_SLOTS = 1 << 20
};

/* Null, or the first thing that is wrong with FN.  */
const char *ir_verify (const ir_function *fn);

#endif
