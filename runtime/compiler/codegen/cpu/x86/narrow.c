/* Finding sums that C must widen, and that x86 does in their own width.
   SPDX-License-Identifier: GPL-3.0-or-later

     trunc (smin (add (zext a), (zext b)), 255)            =>    paddusb a, b
     trunc (lshr (add (add (zext a), (zext b)), 1), 1)     =>    pavgb a, b  */

#include "codegen/cpu/x86/x86.h"
#include "codegen/legalise/expand.h"

/* Whether both operands of SUM are TYPEs, extended by EXTENSION.  */
static bool
widens_both (const ir_node *sum, ir_op extension, ir_type type)
{
  for (unsigned i = 0; i < 2; i++)
    if (ir_operand (sum, i)->op != extension
        || ir_operand (ir_operand (sum, i), 0)->type != type)
      return false;
  return true;
}

/* The instruction STEM on the narrow operands of SUM.  */
static ir_node *
narrowly (rewriter *r, const char *stem, const ir_node *sum)
{
  ir_node *left = ir_operand (ir_operand (sum, 0), 0);
  return x86_binary (r, left->type, x86_mnemonic (r, stem, left->type),
                     X86_NO_IMMEDIATE, left,
                     ir_operand (ir_operand (sum, 1), 0));
}

/* The other operand of NODE, if that is OP with CONSTANT; else null.  */
static const ir_node *
with_constant (const ir_node *node, ir_op op, ir_int constant)
{
  return node && node->op == op && ir_is_const (ir_operand (node, 1), constant)
             ? ir_operand (node, 0)
             : NULL;
}

static ir_node *
average (rewriter *r, ir_type type, const ir_node *value)
{
  const ir_node *sum
      = with_constant (with_constant (value, IR_LSHR, 1), IR_ADD, 1);
  return sum && sum->op == IR_ADD && widens_both (sum, IR_ZEXT, type)
             ? narrowly (r, "avg", sum)
             : NULL;
}

/* Takes a bound of OP off *VALUE.  Returns whether it had one.  */
static bool
strip_bound (const ir_node **value, ir_op op, ir_int bound)
{
  const ir_node *inner = with_constant (*value, op, bound);
  if (inner)
    *value = inner;
  return inner;
}

static ir_node *
saturated (rewriter *r, ir_type type, const ir_node *sum, bool is_signed)
{
  ir_int lower = is_signed ? -sign_bit (type) : 0;
  ir_int upper = lower + 2 * sign_bit (type) - 1;
  bool has_lower = strip_bound (&sum, IR_SMAX, lower);
  bool has_upper = strip_bound (&sum, IR_SMIN, upper);
  has_lower |= strip_bound (&sum, IR_SMAX, lower);
  bool adds = sum->op == IR_ADD;
  if ((!adds && sum->op != IR_SUB)
      || !widens_both (sum, is_signed ? IR_SEXT : IR_ZEXT, type)
      || !(is_signed ? has_lower && has_upper
           : adds    ? has_upper
                     : has_lower))
    return NULL;
  return narrowly (
      r, X86_TEXT (r, "%s%s", ir_ops[sum->op].name, is_signed ? "s" : "us"),
      sum);
}

ir_node *
x86_narrow_sum (rewriter *r, const ir_node *trunc)
{
  if (!ir_is_vector (trunc->type) || ir_bits (trunc->type) > 16)
    return NULL;
  ir_node *done = average (r, trunc->type, ir_operand (trunc, 0));
  for (int is_signed = 0; is_signed < 2 && !done; is_signed++)
    done = saturated (r, trunc->type, ir_operand (trunc, 0), is_signed);
  return done;
}
