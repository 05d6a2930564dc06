/* Rewriting each op that is not one PTX instruction in terms of those that
   are.
   SPDX-License-Identifier: GPL-3.0-or-later

     %q = sdiv i8 %a, %b       =>    %0 = sdiv i32 (sext %a), (sext %b)
                                     %q = trunc i8 %0

   An i8 or i16 lies in the low bits of 32, and the others hold anything.
   Vectors and i128s are left only in ops that move them: see part_count.  */

#include "codegen/ptx/expand.h"

#include <math.h>

#include "analysis/fold.h"
#include "analysis/range-float.h"
#include "analysis/range-rules.h"
#include "codegen/legalise/expand.h"

static bool
is_short (ir_type type)
{
  return type == IR_I8 || type == IR_I16;
}

/* Integers.  */

static bool
reads_signed (ir_op op)
{
  return op == IR_SDIV || op == IR_SREM || op == IR_ASHR || op == IR_SMIN
         || op == IR_SMAX || op == IR_ABS || op == IR_SLT || op == IR_SLE
         || op == IR_SITOF;
}

static ir_node *
compute_in_32_bits (ir_builder *b, const ir_node *node)
{
  ir_node *operands[2];
  for (unsigned i = 0; i < node->operands.count; i++)
    operands[i] = edit_resized (b, reads_signed (node->op) ? IR_SEXT : IR_ZEXT,
                                IR_I32, ir_operand (node, i));
  ir_node *result
      = ir_emit (b, node->op, is_short (node->type) ? IR_I32 : node->type,
                 node->operands.count, operands);
  return is_short (node->type) ? ir_convert (b, IR_TRUNC, node->type, result)
                               : result;
}

static ir_node *
expand_short (rewriter *r, ir_node *node)
{
  switch (node->op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
      return NULL;
    case IR_SMULH:
    case IR_UMULH:
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_CTZ:
    case IR_BSWAP:
      return expand_integer (r, node);
    default:
      return compute_in_32_bits (r->b, node);
    }
}

static const char *
sized (const ir_builder *b, const char *opcode, const ir_node *value)
{
  return arena_printf (b->fn->arena, "%s%u", opcode, ir_bits (value->type));
}

/* PTX counts in 32 bits.  */
static ir_node *
count_bits (ir_builder *b, const char *opcode, ir_node *value)
{
  return ir_resize (b, IR_ZEXT, value->type,
                    INSTRUCTION (b, sized (b, opcode, value), IR_I32, value));
}

static ir_node *
reverse_bytes (ir_builder *b, ir_node *value)
{
  if (value->type == IR_I32)
    return INSTRUCTION (b, "prmt.b32", IR_I32, value, value,
                        ir_const (b->fn, IR_I32, 0x0123));
  ir_type pair = ir_vector (IR_I32, 2);
  ir_node *halves = make_bitcast (b, pair, value);
  ir_node *low = reverse_bytes (b, make_lane (b, halves, 1));
  ir_node *high = reverse_bytes (b, make_lane (b, halves, 0));
  return make_bitcast (b, IR_I64, IR_EMIT (b, IR_BUILD, pair, low, high));
}

static ir_node *
shift_long (ir_builder *b, const ir_node *node)
{
  const char *opcode = node->op == IR_SHL    ? "shl.b64"
                       : node->op == IR_LSHR ? "shr.u64"
                                             : "shr.s64";
  return INSTRUCTION (b, opcode, IR_I64, ir_operand (node, 0),
                      edit_resized (b, IR_ZEXT, IR_I32, ir_operand (node, 1)));
}

/* ptxas does not see that by itself.  */
static ir_node *
multiply_by_shifting (ir_builder *b, const ir_node *node)
{
  const ir_node *by = ir_operand (node, 1);
  return by->op == IR_CONST && int_is_power_of_two (by->imm) ? ir_binary_imm (
             b, IR_SHL, ir_operand (node, 0), int_trailing_zeros (by->imm))
                                                             : NULL;
}

/* The second factor of NODE, if it is a product.  */
static ir_node *
factor_of (ir_function *fn, const ir_node *node)
{
  ir_node *by
      = node->op == IR_MUL || node->op == IR_SHL ? ir_operand (node, 1) : NULL;
  if (node->op != IR_SHL)
    return by;
  return by->op == IR_CONST && (ir_uint)by->imm <= 30
             ? ir_const (fn, node->type, 1 << by->imm)
             : NULL;
}

/* The i64 VALUE as a product of 32-bit factors, if it is one.  That takes one
   instruction, together with any sum that it goes into.  */
static ir_node *
multiply_wide (rewriter *r, const ir_node *value)
{
  ir_builder *b = r->b;
  bool is_signed = value->op == IR_SEXT,
       is_extended = is_signed || value->op == IR_ZEXT;
  const ir_node *product = is_extended ? ir_operand (value, 0) : value;
  ir_node *right = factor_of (b->fn, product);
  if (!right || value->type != IR_I64)
    return NULL;
  ir_node *left = ir_operand (product, 0);
  value_range both = range_union (range_in (r->ranges, left, b->block),
                                  range_in (r->ranges, right, b->block));
  if (!is_extended)
    is_signed = range_within (both, INT32_MIN, INT32_MAX);
  if (is_extended ? product->type != IR_I32
                        || !(product->flags & (is_signed ? IR_NSW : IR_NUW))
                  : !is_signed && !range_within (both, 0, UINT32_MAX))
    return NULL;
  left = edit_resized (b, IR_SEXT, IR_I32, left);
  return INSTRUCTION (b, is_signed ? "mul.wide.s32" : "mul.wide.u32", IR_I64,
                      left, edit_resized (b, IR_SEXT, IR_I32, right));
}

/* So it is better not to take an offset from the host ready-made.  */
static ir_node *
advance_by_product (rewriter *r, const ir_node *node)
{
  ir_node *offset = ir_operand (node, 1);
  offset = launch_around (offset) ? NULL : multiply_wide (r, offset);
  return offset ? ir_binary (r->b, IR_PTRADD, ir_operand (node, 0), offset)
                : NULL;
}

static ir_node *
expand_word (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_POPCOUNT:
      return count_bits (b, "popc.b", value);
    case IR_CLZ:
      return count_bits (b, "clz.b", value);
    case IR_CTZ:
      return count_bits (
          b, "clz.b",
          INSTRUCTION (b, sized (b, "brev.b", value), value->type, value));
    case IR_BSWAP:
      return reverse_bytes (b, value);
    case IR_MUL:
      return node->type == IR_I64 ? multiply_by_shifting (b, node) : NULL;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return node->type == IR_I64 ? shift_long (b, node) : NULL;
    default:
      return NULL;
    }
}

/* Floats.  */

static ir_node *
convert_float (ir_builder *b, ir_type type, ir_node *value)
{
  return ir_convert (b, IR_FCONVERT, type, value);
}

/* Whether the sign of no zero can decide the minimum or maximum NODE in
   another way than the GPU's, for which -0 is less than +0.  */
static bool
has_no_tie (const ir_node *node)
{
  const ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (left->op == IR_CONST && ir_float_value (left) != 0)
    return true;
  return right->op == IR_CONST
         && (ir_float_value (right) != 0
             || !signbit (ir_float_value (right)) == (node->op == IR_FMAX));
}

static ir_node *
expand_arithmetic (rewriter *r, ir_node *node)
{
  switch (node->op)
    {
    case IR_FMIN:
    case IR_FMAX:
      return has_no_tie (node) ? NULL : expand_float (r, node);
    case IR_ROUND:
      return round_by_truncating (r->b, ir_operand (node, 0));
    case IR_COPYSIGN:
      return set_sign (r->b, node);
    default:
      return NULL;
    }
}

static ir_node *
convert_saturating (ir_builder *b, bool is_signed, ir_type type,
                    ir_node *value)
{
  const char *opcode
      = arena_printf (b->fn->arena, "cvt.rzi.%c%u.f%u", is_signed ? 's' : 'u',
                      ir_bits (type), ir_bits (value->type));
  return INSTRUCTION (b, opcode, type, value);
}

/* What does not fit is unspecified, but programs do convert negative floats
   to unsigned types.  They get what x86's signed conversions lead to.  */
static ir_node *
convert_as_x86 (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  ir_int sign = sign_bit (node->type);
  if (node->op == IR_FTOUI && node->type == IR_I32)
    return ir_convert (b, IR_TRUNC, IR_I32,
                       ir_convert (b, IR_FTOSI, IR_I64, value));
  ir_node *limit = ir_const_float (b->fn, value->type, (long double)sign);
  ir_node *fits = ir_binary (b, IR_FLT, value, limit);
  ir_node *excess = node->op == IR_FTOSI
                        ? ir_const (b->fn, node->type, sign)
                        : convert_saturating (b, false, node->type, value);
  return ir_select (b, fits, convert_saturating (b, true, node->type, value),
                    excess);
}

static ir_node *
float_to_integer (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0);
  if (is_short (node->type))
    return ir_convert (b, IR_TRUNC, node->type,
                       ir_convert (b, IR_FTOSI, IR_I32, value));
  value_range range = range_from_float (r->ranges, node);
  bool surely_fits = range.upper < int_type_max (node->type);
  return cpu_is_x86 (r->target) && !surely_fits
             ? convert_as_x86 (b, node)
             : convert_saturating (b, node->op == IR_FTOSI, node->type, value);
}

/* Choosing the rule.  */

static ir_node *
expand_conversion_op (rewriter *r, ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_FTOSI:
    case IR_FTOUI:
      return float_to_integer (r, node);
    case IR_SITOF:
    case IR_UITOF:
      return is_short (value->type) ? compute_in_32_bits (r->b, node) : NULL;
    case IR_TRUNC:
      if (node->type == IR_BOOL)
        return expand_rule (r, node);
      return ir_is_extension (value)
                     && ir_operand (value, 0)->type == node->type
                 ? ir_operand (value, 0)
                 : NULL;
    default:
      return NULL;
    }
}

static ir_node *
expand_scalar (rewriter *r, ir_node *node)
{
  ir_type from = ir_operand (node, 0)->type;
  if (node->op == IR_BITCAST || node->op == IR_FCONVERT)
    return NULL;
  ir_node *product = multiply_wide (r, node);
  if (product)
    return product;
  if (node->type == IR_F16 || from == IR_F16)
    return compute_wider_than_half (r->b, node, convert_float);
  if (node->type == IR_I128 || from == IR_I128)
    return ptx_expand_wide (r, node);
  if (ir_ops[node->op].shape == IR_SHAPE_CONVERT)
    return expand_conversion_op (r, node);
  if (ir_is_float (from))
    return expand_arithmetic (r, node);
  return is_short (from) ? expand_short (r, node) : expand_word (r->b, node);
}

static bool
involves_vectors (const ir_node *node)
{
  return ir_is_vector (node->type)
         || (node->operands.count
             && ir_is_vector (
                 ir_operand (node, node->op == IR_SCATTER)->type));
}

static ir_node *
expand_any (rewriter *r, ir_node *node)
{
  if (node->blocks[0] || node->op == IR_YIELD || node->op == IR_MMA
      || node->op >= IR_MACHINE)
    return NULL;
  if (ir_is_load_or_store (node))
    return ptx_expand_access (r, node);
  if (involves_vectors (node))
    return ptx_expand_vector (r, node);
  switch (node->op)
    {
    case IR_ASSUME:
    case IR_SELECT:
    case IR_ANY:
      return expand_rule (r, node);
    case IR_PTRADD:
      return advance_by_product (r, node);
    case IR_SPECULATIVE_LOAD:
      return ir_load (r->b, node->type, ir_operand (node, 0));
    case IR_ATOMIC:
      return ptx_expand_atomic (r, node);
    case IR_EXCHANGE:
      return ptx_expand_exchange (r, node);
    case IR_CALL:
    case IR_DECLINE:
    case IR_SET_ERRNO:
      return ptx_expand_call (r, node);
    default:
      return ir_ops[node->op].shape == IR_SHAPE_SPECIAL
                 ? NULL
                 : expand_scalar (r, node);
    }
}

void
ptx_expand (jit_job *job)
{
  ptx_rewrite (job, expand_any);
}
