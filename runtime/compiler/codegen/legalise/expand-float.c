/* Expanding floating-point ops and conversions.  Every expansion gives the
   correctly rounded result, when rounding is to nearest.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/legalise/expand.h"

static ir_node *
with_number (ir_builder *b, ir_op op, ir_node *left, long double right)
{
  return ir_binary (b, op, left, ir_const_float (b->fn, left->type, right));
}

/* The bits of VALUE that MASK has, as an integer.  */
static ir_node *
some_bits (ir_builder *b, ir_node *value, ir_int mask)
{
  return ir_binary_imm (
      b, IR_AND, make_bitcast (b, integer_like (value->type), value), mask);
}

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

/* Halves.  libgccjit has no such type, so they are kept as their bits and
   worked on as floats.  A float has more than twice their digits, which makes
   rounding twice harmless for all but `fma' and conversions.  */

enum
{
  HALF_SIGN = 0x8000,
  HALF_INFINITY = 0x7c00,
  HALF_NAN = 0x7e00,
  HALF_LEAST_NORMAL = 0x0400,
  /* From a half's exponent and fraction to a float's.  */
  HALF_SHIFT = 13,
  HALF_REBIAS = (127 - 15) << 23
};

static ir_node *
i32 (const ir_builder *b, int value)
{
  return ir_const (b->fn, IR_I32, value);
}

static ir_node *
half_to_float (ir_builder *b, ir_node *half)
{
  ir_node *bits
      = ir_convert (b, IR_ZEXT, IR_I32, make_bitcast (b, IR_I16, half));
  ir_node *size = ir_binary_imm (b, IR_AND, bits, HALF_SIGN - 1);
  ir_node *rebias
      = ir_select (b, ir_binary_imm (b, IR_ULT, size, HALF_INFINITY),
                   i32 (b, HALF_REBIAS), i32 (b, 2 * HALF_REBIAS));
  ir_node *normal = ir_binary (
      b, IR_ADD, ir_binary_imm (b, IR_SHL, size, HALF_SHIFT), rebias);
  ir_node *tiny = make_bitcast (
      b, IR_I32,
      with_number (b, IR_FMUL, ir_convert (b, IR_SITOF, IR_F32, size),
                   0x1p-24L));
  size = ir_select (b, ir_binary_imm (b, IR_ULT, size, HALF_LEAST_NORMAL),
                    tiny, normal);
  ir_node *sign = ir_binary_imm (
      b, IR_SHL, ir_binary_imm (b, IR_AND, bits, HALF_SIGN), 16);
  return make_bitcast (b, IR_F32, ir_binary (b, IR_OR, size, sign));
}

static ir_node *
float_to_half (ir_builder *b, ir_node *value)
{
  ir_node *size = ir_unary (b, IR_FABS, value);
  ir_node *bits = make_bitcast (b, IR_I32, size);
  ir_node *odd = ir_binary_imm (
      b, IR_AND, ir_binary_imm (b, IR_LSHR, bits, HALF_SHIFT), 1);
  ir_node *rounded
      = ir_binary_imm (b, IR_ADD, ir_binary (b, IR_ADD, bits, odd),
                       (1 << (HALF_SHIFT - 1)) - 1 - HALF_REBIAS);
  ir_node *normal = ir_binary_imm (b, IR_LSHR, rounded, HALF_SHIFT);
  /* The floats just above 0.5 are as far apart as the least halves.  */
  ir_node *tiny = some_bits (b, with_number (b, IR_FADD, size, 0.5), 0xffff);

  ir_node *half
      = ir_select (b, with_number (b, IR_FLT, size, 0x1p-14L), tiny, normal);
  half = ir_select (b, with_number (b, IR_FLT, size, 0x1p16L), half,
                    i32 (b, HALF_INFINITY));
  half = ir_select (b, ir_binary (b, IR_FUNORD, size, size), i32 (b, HALF_NAN),
                    half);
  ir_node *sign = ir_binary_imm (b, IR_LSHR,
                                 some_bits (b, value, sign_bit (IR_F32)), 16);
  return make_bitcast (
      b, IR_F16,
      ir_convert (b, IR_TRUNC, IR_I16, ir_binary (b, IR_OR, half, sign)));
}

/* VALUE as a float, rounded to an odd fraction unless it is exact.  That
   rounds on to the same half as VALUE does.  */
static ir_node *
round_to_odd (ir_builder *b, ir_node *value)
{
  ir_node *near = ir_convert (b, IR_FCONVERT, IR_F32, value);
  ir_node *got
      = ir_unary (b, IR_FABS, ir_convert (b, IR_FCONVERT, value->type, near));
  ir_node *wanted = ir_unary (b, IR_FABS, value);
  ir_node *over = ir_binary (b, IR_FLT, wanted, got);
  ir_node *inexact
      = ir_binary (b, IR_OR, over, ir_binary (b, IR_FLT, got, wanted));
  ir_node *bits = make_bitcast (b, IR_I32, near);
  bits = ir_binary (b, IR_SUB, bits, ir_convert (b, IR_ZEXT, IR_I32, over));
  bits = ir_binary (b, IR_OR, bits, ir_convert (b, IR_ZEXT, IR_I32, inexact));
  return make_bitcast (b, IR_F32, bits);
}

static ir_node *
convert_float (ir_builder *b, ir_type type, ir_node *value)
{
  if (value->type == IR_F16)
    value = half_to_float (b, value);
  if (type == IR_F16)
    return float_to_half (b, value->type == IR_F32 ? value
                                                   : round_to_odd (b, value));
  return value->type == type ? value
                             : ir_convert (b, IR_FCONVERT, type, value);
}

ir_node *
compute_wider_than_half (ir_builder *b, const ir_node *node,
                         float_converter *convert)
{
  ir_type wide = node->op == IR_FMA ? IR_F64 : IR_F32;
  ir_node *operands[3];
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      operands[i] = ir_operand (node, i);
      if (operands[i]->type == IR_F16)
        operands[i] = convert (b, wide, operands[i]);
    }
  ir_node *result
      = ir_emit (b, node->op, node->type == IR_F16 ? wide : node->type,
                 node->operands.count, operands);
  return node->type == IR_F16 ? convert (b, IR_F16, result) : result;
}

ir_node *
expand_half (rewriter *r, ir_node *node)
{
  return node->op == IR_FCONVERT
             ? convert_float (r->b, node->type, ir_operand (node, 0))
             : compute_wider_than_half (r->b, node, convert_float);
}
