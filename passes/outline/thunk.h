/* Thunks: small functions in the object that do, for a variant, what only GCC
   knows how to do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_THUNK_H
#define DAVIT_PASSES_OUTLINE_THUNK_H

#include "passes/outline/translation.h"

namespace davit
{

/* The value of OPERATION, an operator on GIMPLE values.  */
components leave_to_gcc (activation &, tree operation);

/* The value of CALL, which is direct and has no effect that must be kept.  */
components leave_call_to_gcc (activation &, const gcall *call);

/* Adds FUNCTION to the unit, if it is a thunk that is not there yet.  */
void define_if_thunk (tree function);

} // namespace davit

#endif
