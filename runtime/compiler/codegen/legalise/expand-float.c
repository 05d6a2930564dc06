/* Expanding floating-point ops and conversions.  Every expansion gives the
   correctly rounded result, when rounding is to nearest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/legalise/expand.h"

ir_node *
set_sign (ir_builder *b, const ir_node *node)
{
  ir_int sign = sign_bit (node->type);
  ir_node *bits = some_bits (b, ir_operand (node, 0), ~sign);
  if (node->op == IR_COPYSIGN)
    bits = ir_binary (b, IR_OR, bits,
                      some_bits (b, ir_operand (node, 1), sign));
  return make_bitcast (b, node->type, bits);
}

/* x86's own minimum gives the second operand if either is a NaN.  */
static ir_node *
select_extreme (ir_builder *b, const ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_node *wins = node->op == IR_FMIN ? ir_binary (b, IR_FLT, left, right)
                                      : ir_binary (b, IR_FLT, right, left);
  ir_node *extreme = ir_select (b, wins, left, right);
  if (right->op == IR_CONST && !__builtin_isnan (ir_float_value (right)))
    return extreme;
  return ir_select (b, ir_binary (b, IR_FUNORD, right, right), left, extreme);
}

/* Adding just under a half cannot carry the number just below a half to 1.  */
ir_node *
round_by_truncating (ir_builder *b, ir_node *value)
{
  ir_node *half = ir_const_float (b->fn, value->type, 0.5);
  ir_node *nudge = ir_binary (
      b, IR_COPYSIGN, ir_const (b->fn, value->type, half->imm - 1), value);
  return ir_unary (b, IR_FTRUNC, ir_binary (b, IR_FADD, value, nudge));
}

/* From LARGE on, every float is whole; so adding it rounds.  */
static ir_node *
rint_by_adding (ir_builder *b, ir_node *value)
{
  long double large = ir_bits (value->type) == 32 ? 0x1p23L : 0x1p52L;
  ir_node *size = ir_unary (b, IR_FABS, value);
  ir_node *whole
      = with_number (b, IR_FSUB, with_number (b, IR_FADD, size, large), large);
  whole = ir_binary (b, IR_COPYSIGN, whole, value);
  return ir_select (b, with_number (b, IR_FLT, size, large), whole, value);
}

/* `floor', `ceil' or `ftrunc', by correcting `rint'.  */
static ir_node *
round_directed (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  ir_node *start
      = node->op == IR_FLOOR
            ? value
            : ir_unary (b, node->op == IR_CEIL ? IR_FNEG : IR_FABS, value);
  ir_node *near = ir_unary (b, IR_RINT, start);
  ir_node *below = with_number (b, IR_FSUB, near, 1);
  ir_node *down
      = ir_select (b, ir_binary (b, IR_FLT, start, near), below, near);
  return ir_binary (b, IR_COPYSIGN, down, value);
}

static ir_node *
expand_for_x86 (rewriter *r, const ir_node *node)
{
  bool lacks_rounding = r->target->isa < CPU_SSE4 && ir_is_vector (node->type);
  switch (node->op)
    {
    case IR_FMIN:
    case IR_FMAX:
      return select_extreme (r->b, node);
    case IR_ROUND:
      return round_by_truncating (r->b, ir_operand (node, 0));
    case IR_RINT:
      return lacks_rounding ? rint_by_adding (r->b, ir_operand (node, 0))
                            : NULL;
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
      return lacks_rounding ? round_directed (r->b, node) : NULL;
    case IR_FMA:
      return !r->target->has_fma && ir_is_vector (node->type)
                 ? make_lanewise (r->b, node)
                 : NULL;
    default:
      return NULL;
    }
}

ir_node *
expand_float (rewriter *r, ir_node *node)
{
  if (ir_is_vector (node->type)
      && (node->op == IR_FABS || node->op == IR_COPYSIGN))
    return set_sign (r->b, node);
  return cpu_is_x86 (r->target) && node->type != IR_FLONG
             ? expand_for_x86 (r, node)
             : NULL;
}

/* Conversions of vectors.  Before AVX-512, x86 has only those between floats
   and signed 32 bits.  */

/* Converts the two halves of each integer, which is exact, and lets their
   sum round.  */
static ir_node *
convert_halves (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  unsigned half = ir_bits (value->type) / 2;
  ir_node *high = ir_binary_imm (b, IR_LSHR, value, half);
  ir_node *low = ir_binary_imm (b, IR_AND, value, ((ir_int)1 << half) - 1);
  ir_type part = ir_int_type (half < 32 ? 32 : half);
  high = ir_convert (b, half < 32 ? IR_SITOF : node->op, node->type,
                     ir_resize (b, IR_ZEXT, part, high));
  low = ir_convert (b, half < 32 ? IR_SITOF : IR_UITOF, node->type,
                    ir_resize (b, IR_ZEXT, part, low));
  high = with_number (b, IR_FMUL, high, (long double)((ir_int)1 << half));
  return ir_binary (b, IR_FADD, high, low);
}

static ir_node *
integer_to_float (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0);
  unsigned from = ir_bits (value->type), to = ir_bits (node->type);
  if (from < 32)
    return ir_convert (b, IR_SITOF, node->type,
                       ir_convert (b, node->op == IR_SITOF ? IR_SEXT : IR_ZEXT,
                                   IR_I32, value));
  if (!cpu_is_x86 (r->target) || r->target->isa == CPU_AVX512
      || (from == 32 && node->op == IR_SITOF))
    return NULL;
  if (from >= to)
    return from == to ? convert_halves (b, node) : make_lanewise (b, node);
  value = ir_binary_imm (b, IR_XOR, value, sign_bit (value->type));
  return with_number (b, IR_FADD, ir_convert (b, IR_SITOF, node->type, value),
                      0x1p31L);
}

static ir_node *
float_to_integer (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0);
  unsigned to = ir_bits (node->type);
  if (to < 32)
    return ir_convert (b, IR_TRUNC, node->type,
                       ir_convert (b, IR_FTOSI, IR_I32, value));
  if (!cpu_is_x86 (r->target) || r->target->isa == CPU_AVX512
      || (to == 32 && node->op == IR_FTOSI))
    return NULL;
  if (to == 64)
    return make_lanewise (b, node);

  ir_node *small = ir_convert (b, IR_FTOSI, IR_I32, value);
  ir_node *excess = with_number (b, IR_FSUB, value, 0x1p31L);
  ir_node *large = ir_binary_imm (
      b, IR_XOR, ir_convert (b, IR_FTOSI, IR_I32, excess), sign_bit (IR_I32));
  return ir_select (b, with_number (b, IR_FLT, value, 0x1p31L), small, large);
}

/* Taking off a multiple of 2^32 is exact.  What does not fit 64 bits converts
   to the least i64, whose low half is zero.  */
ir_node *
convert_modulo (rewriter *r, ir_node *node)
{
  if (!ir_is_vector (node->type) || !cpu_is_x86 (r->target)
      || r->target->isa == CPU_AVX512)
    return NULL;
  ir_builder *b = r->b;
  ir_node *value = ir_operand (ir_operand (node, 0), 0);
  ir_node *fits
      = with_number (b, IR_FLT, ir_unary (b, IR_FABS, value), 0x1p63L);
  value = ir_select (b, fits, value, ir_const (b->fn, value->type, 0));
  if (ir_bits (value->type) == 64)
    value = ir_unary (b, IR_FTRUNC, value);
  ir_node *turns
      = ir_unary (b, IR_RINT, with_number (b, IR_FMUL, value, 0x1p-32L));
  return ir_convert (
      b, IR_FTOSI, node->type,
      ir_binary (b, IR_FSUB, value, with_number (b, IR_FMUL, turns, 0x1p32L)));
}

ir_node *
expand_conversion (rewriter *r, ir_node *node)
{
  /* libgccjit crashes on calling libgcc for a long double.  */
  if (node->type == IR_FLONG && ir_operand (node, 0)->type == IR_I128)
    return convert_halves (r->b, node);
  if (!ir_is_vector (node->type) || node->op == IR_FCONVERT)
    return NULL;
  return ir_is_float (node->type) ? integer_to_float (r, node)
                                  : float_to_integer (r, node);
}
