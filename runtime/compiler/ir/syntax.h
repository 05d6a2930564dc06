/* What the printer and the parser of the text form agree on.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_IR_SYNTAX_H
#define DAVIT_IR_SYNTAX_H

#include "ir/ir.h"

/* "i32" for a scalar or a vector of it; "?" for no type.  */
const char *ir_element_name (ir_type);

/* "i32", or "i32x8".  */
const char *ir_type_name (arena *, ir_type);

/* The name of flag number BIT, or null.  */
const char *ir_flag_name (unsigned bit);

/* The key under which NODE's IMM is written, or null if it has none.  */
const char *ir_imm_key (ir_op);

/* The key under which the ATTRIBUTE of a node with this op is written.  */
const char *ir_attribute_key (ir_op);

/* The key of the reason CODE, or null.  */
const char *ir_reason_key (ir_int code);

static inline bool
ir_is_compare (ir_op op)
{
  return ir_ops[op].shape == IR_SHAPE_INT_COMPARE
         || ir_ops[op].shape == IR_SHAPE_FLOAT_COMPARE;
}

/* The type that operand INDEX of OP has if it is a bare constant, where
   WRITTEN is the type that follows the op's name; IR_VOID if there is none. */
ir_type ir_implied_type (ir_op, ir_type written, unsigned index);

/* Whether C may be part of a bare name.  */
static inline bool
ir_is_name_char (char c)
{
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')
         || (c >= '0' && c <= '9') || c == '_';
}

#endif
