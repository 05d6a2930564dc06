/* What C has an operator or a built-in function for, and the IR has no op.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "outline/idiom.h"

#include <math.h>

ir_node *
idiom_rotate_left (ir_builder *b, ir_node *value, ir_node *count)
{
  ir_int mask = ir_bits (value->type) - 1;
  ir_node *back
      = ir_binary (b, IR_SUB, ir_const (b->fn, count->type, 0), count);
  ir_node *high
      = ir_binary (b, IR_SHL, value, ir_binary_imm (b, IR_AND, count, mask));
  ir_node *low
      = ir_binary (b, IR_LSHR, value, ir_binary_imm (b, IR_AND, back, mask));
  return ir_binary (b, IR_OR, high, low);
}

ir_node *
idiom_parity (ir_builder *b, ir_node *value)
{
  return ir_binary_imm (b, IR_AND, ir_unary (b, IR_POPCOUNT, value), 1);
}

ir_node *
idiom_ffs (ir_builder *b, ir_node *value)
{
  ir_node *place = ir_binary_imm (b, IR_ADD, ir_unary (b, IR_CTZ, value), 1);
  return ir_select (b, ir_binary_imm (b, IR_EQ, value, 0), value, place);
}

ir_node *
idiom_clrsb (ir_builder *b, ir_node *value)
{
  ir_node *sign = ir_binary_imm (b, IR_ASHR, value, ir_bits (value->type) - 1);
  return ir_binary_imm (
      b, IR_SUB, ir_unary (b, IR_CLZ, ir_binary (b, IR_XOR, value, sign)), 1);
}

static ir_node *
number_like (ir_builder *b, const ir_node *model, long double value)
{
  return ir_const_float (b->fn, model->type, value);
}

ir_node *
idiom_isnan (ir_builder *b, ir_node *value)
{
  return ir_binary (b, IR_FUNORD, value, value);
}

ir_node *
idiom_isinf (ir_builder *b, ir_node *value)
{
  return ir_binary (b, IR_FEQ, ir_unary (b, IR_FABS, value),
                    number_like (b, value, INFINITY));
}

ir_node *
idiom_isfinite (ir_builder *b, ir_node *value)
{
  return ir_binary (b, IR_FLT, ir_unary (b, IR_FABS, value),
                    number_like (b, value, INFINITY));
}

ir_node *
idiom_signbit (ir_builder *b, ir_node *value)
{
  ir_node *unit = ir_binary (b, IR_COPYSIGN, number_like (b, value, 1), value);
  return ir_binary (b, IR_FLT, unit, number_like (b, value, 0));
}

ir_node *
idiom_fraction (ir_builder *b, ir_node *value)
{
  ir_node *rest
      = ir_binary (b, IR_FSUB, value, ir_unary (b, IR_FTRUNC, value));
  rest
      = ir_select (b, idiom_isinf (b, value), number_like (b, value, 0), rest);
  return ir_binary (b, IR_COPYSIGN, rest, value);
}

ir_node *
idiom_unsigned_long (ir_builder *b, ir_node *value)
{
  ir_node *limit = number_like (b, value, 0x1p63L);
  ir_node *is_large = ir_binary (b, IR_FLE, limit, value);
  ir_node *excess = ir_select (b, is_large, limit, number_like (b, value, 0));
  return ir_binary (
      b, IR_XOR,
      ir_convert (b, IR_FTOSI, IR_I64, ir_binary (b, IR_FSUB, value, excess)),
      ir_select (b, is_large, ir_i64 (b, INT64_MIN), ir_i64 (b, 0)));
}

ir_node *
idiom_power (ir_builder *b, ir_node *base, int exponent)
{
  if (exponent < 0)
    return ir_binary (b, IR_FDIV, number_like (b, base, 1),
                      idiom_power (b, base, -exponent));
  if (exponent <= 1)
    return exponent ? base : number_like (b, base, 1);
  ir_node *half = idiom_power (b, base, exponent / 2);
  ir_node *square = ir_binary (b, IR_FMUL, half, half);
  return exponent % 2 ? ir_binary (b, IR_FMUL, square, base) : square;
}

/* Complex products.  */

/* The four products of a part of one operand and a part of the other.  */
static void
partial_products (ir_builder *b, complex_value x, complex_value y,
                  ir_node *products[4])
{
  ir_op multiply = ir_is_float (x.real->type) ? IR_FMUL : IR_MUL;
  products[0] = ir_binary (b, multiply, x.real, y.real);
  products[1] = ir_binary (b, multiply, x.imaginary, y.imaginary);
  products[2] = ir_binary (b, multiply, x.real, y.imaginary);
  products[3] = ir_binary (b, multiply, x.imaginary, y.real);
}

complex_value
idiom_complex_product (ir_builder *b, complex_value x, complex_value y)
{
  bool is_float = ir_is_float (x.real->type);
  ir_node *products[4];
  partial_products (b, x, y, products);
  ir_node *real
      = ir_binary (b, is_float ? IR_FSUB : IR_SUB, products[0], products[1]);
  return (complex_value){ real, ir_binary (b, is_float ? IR_FADD : IR_ADD,
                                           products[2], products[3]) };
}

static ir_node *
has_infinite_part (ir_builder *b, complex_value x)
{
  ir_node *real = idiom_isinf (b, x.real);
  return ir_binary (b, IR_OR, real, idiom_isinf (b, x.imaginary));
}

/* What stands for PART when the product is worked out again: in an infinite
   operand, 1 for an infinity and else 0; in a finite one, 0 for a NaN.  */
static ir_node *
tame_part (ir_builder *b, ir_node *part, ir_node *operand_is_infinite)
{
  ir_node *zero = number_like (b, part, 0);
  ir_node *size
      = ir_select (b, idiom_isinf (b, part), number_like (b, part, 1), zero);
  ir_node *changes
      = ir_binary (b, IR_OR, operand_is_infinite, idiom_isnan (b, part));
  return ir_select (b, changes, ir_binary (b, IR_COPYSIGN, size, part), part);
}

static complex_value
tame (ir_builder *b, complex_value x)
{
  ir_node *is_infinite = has_infinite_part (b, x);
  ir_node *real = tame_part (b, x.real, is_infinite);
  return (complex_value){ real, tame_part (b, x.imaginary, is_infinite) };
}

/* Whether an operand is infinite, or a partial product is.  */
static ir_node *
meets_infinity (ir_builder *b, complex_value x, complex_value y)
{
  ir_node *products[4];
  partial_products (b, x, y, products);
  ir_node *found = has_infinite_part (b, x);
  found = ir_binary (b, IR_OR, found, has_infinite_part (b, y));
  for (unsigned i = 0; i < 4; i++)
    found = ir_binary (b, IR_OR, found, idiom_isinf (b, products[i]));
  return found;
}

static ir_node *
recover_part (ir_builder *b, ir_node *recovers, ir_node *direction,
              ir_node *lost)
{
  ir_node *infinite
      = ir_binary (b, IR_FMUL, number_like (b, lost, INFINITY), direction);
  return ir_select (b, recovers, infinite, lost);
}

complex_value
idiom_careful_product (ir_builder *b, complex_value x, complex_value y)
{
  complex_value plain = idiom_complex_product (b, x, y);
  ir_node *lost = idiom_isnan (b, plain.real);
  lost = ir_binary (b, IR_AND, lost, idiom_isnan (b, plain.imaginary));
  ir_node *branch = ir_if (b, lost);

  ir_builder arm = ir_at_end (b->fn, branch->blocks[0]);
  ir_node *recovers = meets_infinity (&arm, x, y);
  x = tame (&arm, x);
  complex_value direction = idiom_complex_product (&arm, x, tame (&arm, y));
  ir_node *real = recover_part (&arm, recovers, direction.real, plain.real);
  ir_node *imaginary
      = recover_part (&arm, recovers, direction.imaginary, plain.imaginary);
  real = ir_merge (b->fn, branch, real, plain.real);
  return (complex_value){ real, ir_merge (b->fn, branch, imaginary,
                                          plain.imaginary) };
}
