/* The functions of libm, as IR.
   SPDX-License-Identifier: GPL-3.0-or-later

   They use only ops that are correctly rounded, so a GPU, the simulator and a
   CPU all get the same bits from them.  */

#ifndef DAVIT_MATH_MATH_H
#define DAVIT_MATH_MATH_H

#include "ir/build.h"

typedef enum math_accuracy
{
  MATH_MISSING,
  MATH_CLOSE, /* Within 4 ULP.  */
  MATH_EXACT
} math_accuracy;

/* What there is for CALL, a call of libm.  */
math_accuracy math_accuracy_of (const ir_node *call);

/* Adds the code for CALL, which is scalar and not missing.  */
ir_node *math_expand (ir_builder *, const ir_node *call);

#endif
