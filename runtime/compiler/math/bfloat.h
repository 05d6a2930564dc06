/* Rounding to bfloat16.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_MATH_BFLOAT_H
#define DAVIT_MATH_BFLOAT_H

#include "ir/ir.h"

/* Replaces each `to_bfloat' by integer arithmetic, which raises no flags.  */
void expand_bfloats (ir_function *);

#endif
