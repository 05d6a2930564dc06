/* Arithmetic on 128 bits, done on the two halves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/expand.h"

#include "analysis/edit.h"
#include "analysis/recompute.h"
#include "codegen/legalise/expand.h"

typedef struct halves
{
  ir_node *low, *high;
} halves;

static halves
split (ir_builder *b, ir_node *value)
{
  ir_node *low = make_part (b, value, 0);
  return (halves){ low, make_part (b, value, 1) };
}

static ir_node *
join (ir_builder *b, ir_node *low, ir_node *high)
{
  return IR_EMIT (b, IR_BITCAST, IR_I128,
                  IR_EMIT (b, IR_BUILD, ir_vector (IR_I64, 2), low, high));
}

/* An op that does the same to each half, and then mends the high one.  */
static ir_node *
by_halves (ir_builder *b, ir_op op, halves x, halves y)
{
  ir_node *low = ir_binary (b, op, x.low, y.low);
  ir_node *high = ir_binary (b, op, x.high, y.high);
  if (op == IR_ADD || op == IR_SUB)
    {
      ir_node *carry = op == IR_ADD ? ir_binary (b, IR_ULT, low, x.low)
                                    : ir_binary (b, IR_ULT, x.low, y.low);
      high = ir_binary (b, op, high, ir_convert (b, IR_ZEXT, IR_I64, carry));
    }
  return join (b, low, high);
}

static ir_node *
multiply (ir_builder *b, halves x, halves y)
{
  ir_node *high = ir_binary (b, IR_UMULH, x.low, y.low);
  high = ir_binary (b, IR_ADD, high, ir_binary (b, IR_MUL, x.low, y.high));
  high = ir_binary (b, IR_ADD, high, ir_binary (b, IR_MUL, x.high, y.low));
  return join (b, ir_binary (b, IR_MUL, x.low, y.low), high);
}

static ir_node *
compare (ir_builder *b, ir_op op, halves x, halves y)
{
  ir_op unsigned_op = op == IR_SLT ? IR_ULT : (op == IR_SLE ? IR_ULE : op);
  ir_node *tied = ir_binary (b, IR_EQ, x.high, y.high);
  ir_node *by_low = ir_binary (b, unsigned_op, x.low, y.low);
  return ir_select (b, tied, by_low, ir_binary (b, op, x.high, y.high));
}

/* Bits leave one half, the source, for the other.  */
static ir_node *
shift (ir_builder *b, ir_op op, halves x, ir_node *count)
{
  bool left = op == IR_SHL;
  ir_node *source = left ? x.low : x.high, *target = left ? x.high : x.low;
  ir_op along = left ? IR_SHL : IR_LSHR, back = left ? IR_LSHR : IR_SHL;
  ir_node *by = edit_folded (b, IR_AND, 0, count, ir_i64 (b, 63));
  ir_node *crossing = ir_binary_imm (b, back, source, 1);
  crossing = ir_binary (b, back, crossing,
                        edit_folded (b, IR_XOR, 0, by, ir_i64 (b, 63)));
  target = ir_binary (b, IR_OR, ir_binary (b, along, target, by), crossing);
  ir_node *filling
      = op == IR_ASHR ? ir_binary_imm (b, IR_ASHR, source, 63) : ir_i64 (b, 0);
  source = ir_binary (b, op, source, by);

  ir_node *is_near = edit_folded (b, IR_ULT, 0, count, ir_i64 (b, 64));
  target = ir_select (b, is_near, target, source);
  source = ir_select (b, is_near, source, filling);
  return left ? join (b, source, target) : join (b, target, source);
}

/* One bit at a time: the dividend leaves its register at the top as the
   quotient enters at the bottom.  */
static ir_node *
divide (ir_builder *b, const ir_node *node)
{
  ir_function *fn = b->fn;
  ir_node *loop = ir_while (b), *divisor = ir_operand (node, 1);
  ir_add_carried (fn, loop, ir_operand (node, 0));
  ir_add_carried (fn, loop, ir_const (fn, IR_I128, 0));
  ir_add_carried (fn, loop, ir_const (fn, IR_I32, 128));
  ir_builder body = ir_at_end (fn, ir_body (loop));
  ir_node *bits = ir_carried (loop, 0), *rest = ir_carried (loop, 1);

  rest = ir_binary (&body, IR_ADD, rest, rest);
  rest = ir_binary (&body, IR_OR, rest,
                    ir_binary_imm (&body, IR_LSHR, bits, 127));
  ir_node *goes = ir_binary (&body, IR_ULE, divisor, rest);
  bits = ir_binary (&body, IR_ADD, bits, bits);
  *ir_next (loop, 0) = ir_binary (&body, IR_OR, bits,
                                  ir_convert (&body, IR_ZEXT, IR_I128, goes));
  *ir_next (loop, 1) = ir_select (
      &body, goes, ir_binary (&body, IR_SUB, rest, divisor), rest);
  *ir_next (loop, 2) = ir_binary_imm (&body, IR_SUB, ir_carried (loop, 2), 1);
  set_go_on (loop, ir_binary_imm (&body, IR_NE, *ir_next (loop, 2), 0));
  return loop->results.items[node->op == IR_UREM];
}

static ir_node *
extend (ir_builder *b, ir_op op, ir_node *value)
{
  ir_node *low = ir_resize (b, op, IR_I64, value);
  return join (b, low,
               op == IR_SEXT ? ir_binary_imm (b, IR_ASHR, low, 63)
                             : ir_i64 (b, 0));
}

/* Converts the leading 64 bits, the last of which stands for all that follow
   it as well, and scales that.  */
static ir_node *
unsigned_to_float (ir_builder *b, ir_type type, ir_node *value)
{
  ir_node *zeros = ir_unary (b, IR_CLZ, make_part (b, value, 1));
  halves x = split (b, ir_binary (b, IR_SHL, value,
                                  ir_convert (b, IR_ZEXT, IR_I128, zeros)));
  ir_node *sticky
      = ir_convert (b, IR_ZEXT, IR_I64, ir_binary_imm (b, IR_NE, x.low, 0));
  ir_node *leading
      = ir_convert (b, IR_UITOF, type, ir_binary (b, IR_OR, x.high, sticky));
  ir_node *exponent = ir_binary (b, IR_SUB, ir_i64 (b, 1023 + 64), zeros);
  ir_node *scale
      = make_bitcast (b, IR_F64, ir_binary_imm (b, IR_SHL, exponent, 52));
  if (type != IR_F64)
    scale = ir_convert (b, IR_FCONVERT, type, scale);
  return ir_binary (b, IR_FMUL, leading, scale);
}

static ir_node *
signed_to_float (ir_builder *b, ir_type type, ir_node *value)
{
  ir_node *size = unsigned_to_float (b, type, ir_unary (b, IR_ABS, value));
  ir_node *is_negative = ir_binary_imm (b, IR_SLT, value, 0);
  return ir_select (b, is_negative, ir_unary (b, IR_FNEG, size), size);
}

static ir_node *
from_float (ir_builder *b, ir_node *value)
{
  ir_type type = value->type;
  ir_node *size = ir_unary (b, IR_FABS, value);
  ir_node *high = ir_unary (
      b, IR_FTRUNC,
      ir_binary (b, IR_FMUL, size, ir_const_float (b->fn, type, 0x1p-64L)));
  ir_node *low = IR_EMIT (b, IR_FMA, type, high,
                          ir_const_float (b->fn, type, -0x1p64L), size);
  low = ir_convert (b, IR_FTOUI, IR_I64, low);
  ir_node *whole = join (b, low, ir_convert (b, IR_FTOUI, IR_I64, high));
  ir_node *negated
      = ir_binary (b, IR_SUB, ir_const (b->fn, IR_I128, 0), whole);
  return ir_select (b, ir_binary_imm (b, IR_FLT, value, 0), negated, whole);
}

static ir_node *
convert (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_TRUNC:
      return ir_resize (b, IR_ZEXT, node->type, make_part (b, value, 0));
    case IR_SITOF:
      return signed_to_float (b, node->type, value);
    case IR_UITOF:
      return unsigned_to_float (b, node->type, value);
    case IR_FTOSI:
    case IR_FTOUI:
      return from_float (b, value);
    default:
      return extend (b, node->op, value);
    }
}

static ir_node *
expand_binary (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  halves x = split (b, left), y = split (b, right);
  switch (node->op)
    {
    case IR_MUL:
      return multiply (b, x, y);
    case IR_SDIV:
    case IR_SREM:
      return emit_safe_division (b, node->op, left, right);
    case IR_UDIV:
    case IR_UREM:
      return divide (b, node);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return shift (b, node->op, x, y.low);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return expand_integer (r, node);
    default:
      return node->type == IR_BOOL ? compare (b, node->op, x, y)
                                   : by_halves (b, node->op, x, y);
    }
}

ir_node *
ptx_expand_wide (rewriter *r, ir_node *node)
{
  if (ir_ops[node->op].shape == IR_SHAPE_CONVERT)
    return convert (r->b, node);
  return node->operands.count == 1 ? expand_integer (r, node)
                                   : expand_binary (r, node);
}
