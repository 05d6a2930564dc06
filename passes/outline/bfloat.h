/* GCC's __bf16, as a format for memory.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_BFLOAT_H
#define DAVIT_PASSES_OUTLINE_BFLOAT_H

#include "passes/outline/translation.h"

namespace davit
{

/* Translates STATEMENT if it loads, stores or converts a __bf16 that stays in
   its block.  Any other use of one meets a type that the IR lacks.  */
bool translate_bfloat (activation &, const gassign *statement);

/* OPERAND for a comparison, if it is such a value or a constant; else null. */
ir_node *bfloat_as_float (activation &, tree operand);

} // namespace davit

#endif
