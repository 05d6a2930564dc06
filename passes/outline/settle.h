/* Settling what GCC leaves open in the original loops of an exact kernel.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_PASSES_OUTLINE_SETTLE_H
#define DAVIT_PASSES_OUTLINE_SETTLE_H

#include "plugin/gcc.h"

namespace davit
{

/* A statement whose result would depend on how GCC optimises it.  */
struct open_statement
{
  enum class remedy
  {
    constant, /* Its result is VALUE.  */
    exponent, /* It is a power, whose exponent is VALUE.  */
    conceal,  /* GCC must not learn its operands.  */
    minimum,  /* Of two floats, as the IR's `fmin' has it.  */
    maximum
  };

  function *fun;
  gimple *statement;
  remedy how;
  tree value;
};

/* The constant that OPERAND, in FUN, has wherever FUN is inlined or called; or
   null.  Without optimisation only a literal has one.  */
tree known_value (function *fun, tree operand);

/* Applies each remedy.  A statement may be listed more than once.  */
void settle (const std::vector<open_statement> &);

} // namespace davit

#endif
