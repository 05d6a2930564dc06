/* Rounding to bfloat16.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "math/bfloat.h"

#include "ir/build.h"

/* To the nearest, with ties to even.  A NaN must not round to infinity.  */
static ir_node *
round_to_bfloat (ir_builder *b, ir_node *value)
{
  ir_node *bits = ir_convert (b, IR_BITCAST, IR_I32, value),
          *odd
          = ir_binary_imm (b, IR_AND, ir_binary_imm (b, IR_LSHR, bits, 16), 1),
          *rounded = ir_binary (b, IR_ADD,
                                ir_binary_imm (b, IR_ADD, bits, 0x7fff), odd),
          *quiet = ir_binary_imm (b, IR_OR, bits, 0x400000),
          *is_nan = ir_binary (b, IR_FUNORD, value, value);
  return ir_convert (
      b, IR_TRUNC, IR_I16,
      ir_binary_imm (b, IR_LSHR, ir_select (b, is_nan, quiet, rounded), 16));
}

void
expand_bfloats (ir_function *fn)
{
  for (ir_node *node = fn->body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, fn->body);
      if (node->op != IR_TO_BFLOAT)
        continue;
      ir_builder b = ir_before (fn, node);
      ir_replace (node, round_to_bfloat (&b, ir_operand (node, 0)));
      ir_remove (node);
    }
}
