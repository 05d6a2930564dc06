/* Expanding ops on halves.
   SPDX-License-Identifier: GPL-3.0-or-later

   libgccjit has no such type, so they are kept as their bits and worked on as
   floats.  A float has more than twice their digits, which makes rounding
   twice harmless for all but `fma' and conversions.  */

#include "codegen/legalise/expand.h"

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
like (const ir_builder *b, const ir_node *model, int value)
{
  return ir_const (b->fn, model->type, value);
}

/* Each lane of VALUE as an ELEMENT of the same width.  */
static ir_node *
reinterpret (ir_builder *b, ir_type element, ir_node *value)
{
  ir_type type = ir_vector (element, ir_lanes (value->type));
  return value->op == IR_CONST ? ir_const (b->fn, type, value->imm)
                               : make_bitcast (b, type, value);
}

static ir_node *
half_to_float (ir_builder *b, ir_node *half)
{
  ir_node *bits = ir_convert (b, IR_ZEXT, IR_I32, half);
  ir_node *size = ir_binary_imm (b, IR_AND, bits, HALF_SIGN - 1);
  ir_node *rebias = ir_select (
      b, ir_binary_imm (b, IR_ULT, size, HALF_INFINITY),
      like (b, size, HALF_REBIAS), like (b, size, 2 * HALF_REBIAS));
  ir_node *normal = ir_binary (
      b, IR_ADD, ir_binary_imm (b, IR_SHL, size, HALF_SHIFT), rebias);
  ir_node *tiny = reinterpret (
      b, IR_I32,
      with_number (b, IR_FMUL, ir_convert (b, IR_SITOF, IR_F32, size),
                   0x1p-24L));
  size = ir_select (b, ir_binary_imm (b, IR_ULT, size, HALF_LEAST_NORMAL),
                    tiny, normal);
  ir_node *sign = ir_binary_imm (
      b, IR_SHL, ir_binary_imm (b, IR_AND, bits, HALF_SIGN), 16);
  return reinterpret (b, IR_F32, ir_binary (b, IR_OR, size, sign));
}

static ir_node *
float_to_half (ir_builder *b, ir_node *value)
{
  ir_node *size = ir_unary (b, IR_FABS, value);
  ir_node *bits = reinterpret (b, IR_I32, size);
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
                    like (b, half, HALF_INFINITY));
  half = ir_select (b, ir_binary (b, IR_FUNORD, size, size),
                    like (b, half, HALF_NAN), half);
  ir_node *sign = ir_binary_imm (b, IR_LSHR,
                                 some_bits (b, value, sign_bit (IR_F32)), 16);
  return ir_convert (b, IR_TRUNC, IR_I16, ir_binary (b, IR_OR, half, sign));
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
  ir_node *bits = reinterpret (b, IR_I32, near);
  bits = ir_binary (b, IR_SUB, bits, ir_convert (b, IR_ZEXT, IR_I32, over));
  bits = ir_binary (b, IR_OR, bits, ir_convert (b, IR_ZEXT, IR_I32, inexact));
  return reinterpret (b, IR_F32, bits);
}

static ir_node *
convert_float (ir_builder *b, ir_type type, ir_node *value)
{
  if (ir_is_half (value->type))
    value
        = ir_convert (b, IR_FROM_HALF, IR_F32, reinterpret (b, IR_I16, value));
  if (!ir_is_half (type))
    return ir_bits (value->type) == ir_bits (type)
               ? value
               : ir_convert (b, IR_FCONVERT, type, value);
  if (ir_element (value->type) != IR_F32)
    value = round_to_odd (b, value);
  return reinterpret (b, IR_F16, ir_convert (b, IR_TO_HALF, IR_I16, value));
}

ir_node *
compute_wider_than_half (ir_builder *b, const ir_node *node,
                         float_converter *convert)
{
  ir_type wide = ir_vector (node->op == IR_FMA ? IR_F64 : IR_F32,
                            ir_lanes (node->type));
  ir_node *operands[3];
  for (unsigned i = 0; i < node->operands.count; i++)
    {
      operands[i] = ir_operand (node, i);
      if (ir_is_half (operands[i]->type))
        operands[i] = convert (b, wide, operands[i]);
    }
  bool gives_half = ir_is_half (node->type);
  ir_node *result = ir_emit (b, node->op, gives_half ? wide : node->type,
                             node->operands.count, operands);
  return gives_half ? convert (b, node->type, result) : result;
}

ir_node *
expand_half (rewriter *r, ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  if (node->op == IR_FCONVERT)
    return convert_float (r->b, node->type, value);
  if (node->op != IR_FROM_HALF && node->op != IR_TO_HALF)
    return compute_wider_than_half (r->b, node, convert_float);
  if (ir_is_vector (node->type) && r->target->isa >= CPU_AVX2)
    return NULL;
  return (node->op == IR_TO_HALF ? float_to_half : half_to_float) (r->b,
                                                                   value);
}

static bool
is_half_vector (ir_type type)
{
  return ir_is_half (type) && ir_is_vector (type);
}

ir_node *
move_halves_as_integers (rewriter *r, ir_node *node)
{
  bool has_vector = is_half_vector (node->type);
  VEC_FOR_EACH (operand, node->operands)
    has_vector |= is_half_vector ((*operand)->type);
  if (!has_vector || ir_ops[node->op].shape != IR_SHAPE_SPECIAL
      || node->blocks[0] || node->op == IR_YIELD)
    return NULL;
  bool gives_half = ir_is_half (node->type);
  ir_node *moved = ir_emit_like (
      r->b, node, gives_half ? integer_like (node->type) : node->type);
  ir_builder ahead = ir_before (r->b->fn, moved);
  VEC_FOR_EACH (operand, node->operands)
    ir_add_operand (r->b->fn, moved,
                    ir_is_half ((*operand)->type)
                        ? reinterpret (&ahead, IR_I16, *operand)
                        : *operand);
  return gives_half ? reinterpret (r->b, IR_F16, moved) : moved;
}
