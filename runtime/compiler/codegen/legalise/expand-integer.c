/* Expanding integer ops.  Scalars are left with what C has, and with
   `popcount', `clz', `ctz' and `bswap' on 32 and 64 bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/legalise/expand.h"

static bool
is_signed (ir_op op)
{
  return op == IR_SDIV || op == IR_SREM || op == IR_SMULH || op == IR_ASHR
         || op == IR_SMIN || op == IR_SMAX;
}

/* Operand INDEX of NODE, extended to BITS as NODE's op reads it.  */
static ir_node *
widened (ir_builder *b, const ir_node *node, unsigned index, unsigned bits)
{
  ir_node *value = ir_operand (node, index);
  ir_type type = ir_vector (ir_int_type (bits), ir_lanes (node->type));
  if (value->op == IR_CONST)
    return ir_const (b->fn, type,
                     is_signed (node->op)
                         ? value->imm
                         : (ir_int)ir_unsigned (value->type, value->imm));
  return ir_convert (b, is_signed (node->op) ? IR_SEXT : IR_ZEXT, type, value);
}

/* VALUE, which fits, in NODE's type.  */
static ir_node *
narrowed (ir_builder *b, const ir_node *node, ir_node *value)
{
  value = ir_convert (b, IR_TRUNC, node->type, value);
  value->flags = is_signed (node->op) ? IR_NSW : IR_NUW;
  return value;
}

/* Multiplication and division.  */

/* The high half of a product of 64 bits, from four of 32.  */
static ir_node *
multiply_high_by_halves (ir_builder *b, const ir_node *node)
{
  ir_node *low[2], *high[2];
  for (unsigned i = 0; i < 2; i++)
    {
      low[i] = ir_binary_imm (b, IR_AND, ir_operand (node, i), UINT32_MAX);
      high[i] = ir_binary_imm (b, IR_LSHR, ir_operand (node, i), 32);
    }
  ir_node *least
      = ir_binary_imm (b, IR_LSHR, ir_binary (b, IR_MUL, low[0], low[1]), 32);
  ir_node *first
      = ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, high[0], low[1]), least);
  ir_node *carry = ir_binary_imm (b, IR_AND, first, UINT32_MAX);
  ir_node *second
      = ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, low[0], high[1]), carry);
  ir_node *sum = ir_binary (b, IR_MUL, high[0], high[1]);
  sum = ir_binary (b, IR_ADD, sum, ir_binary_imm (b, IR_LSHR, first, 32));
  sum = ir_binary (b, IR_ADD, sum, ir_binary_imm (b, IR_LSHR, second, 32));
  for (unsigned i = 0; i < 2 && is_signed (node->op); i++)
    {
      ir_node *sign = ir_binary_imm (b, IR_ASHR, ir_operand (node, i), 63);
      sum = ir_binary (b, IR_SUB, sum,
                       ir_binary (b, IR_AND, sign, ir_operand (node, 1 - i)));
    }
  return sum;
}

static ir_node *
multiply_high (rewriter *r, const ir_node *node)
{
  unsigned bits = ir_bits (node->type);
  if (ir_is_vector (node->type) && bits == 64)
    return r->target->isa >= CPU_AVX2 ? multiply_high_by_halves (r->b, node)
                                      : make_lanewise (r->b, node);
  if (ir_is_vector (node->type) && cpu_is_x86 (r->target)
      && (bits == 16
          || (bits == 32
              && (node->op == IR_UMULH || r->target->isa >= CPU_SSE4))))
    return NULL;
  ir_node *left = widened (r->b, node, 0, 2 * bits);
  ir_node *product
      = ir_binary (r->b, IR_MUL, left, widened (r->b, node, 1, 2 * bits));
  ir_op shift = is_signed (node->op) ? IR_ASHR : IR_LSHR;
  return narrowed (r->b, node, ir_binary_imm (r->b, shift, product, bits));
}

/* A quotient that is not whole misses every integer by more than one part in
   2^BITS, so a float with more digits than that rounds to none of them.  */
static ir_node *
divide_as_floats (ir_builder *b, const ir_node *node)
{
  ir_type type = ir_bits (node->type) <= 16 ? IR_F32 : IR_F64;
  ir_op to = is_signed (node->op) ? IR_SITOF : IR_UITOF;
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_node *dividend = ir_convert (b, to, type, left);
  ir_node *exact
      = ir_binary (b, IR_FDIV, dividend, ir_convert (b, to, type, right));
  ir_node *quotient = ir_convert (
      b, is_signed (node->op) ? IR_FTOSI : IR_FTOUI, node->type, exact);
  if (node->op == IR_SDIV || node->op == IR_UDIV)
    return quotient;
  return ir_binary (b, IR_SUB, left, ir_binary (b, IR_MUL, quotient, right));
}

static ir_node *
divide_vectors (ir_builder *b, const ir_node *node)
{
  /* GCC multiplies by the reciprocal of a constant.  */
  if (ir_operand (node, 1)->op == IR_CONST)
    return NULL;
  return ir_bits (node->type) == 64 ? make_lanewise (b, node)
                                    : divide_as_floats (b, node);
}

/* x86 shifts its narrowest lanes only by one count for all.  */
static ir_node *
shift_vectors (rewriter *r, const ir_node *node)
{
  unsigned narrowest = r->target->isa == CPU_AVX512 ? 16 : 32;
  if (r->target->isa < CPU_AVX2 || ir_bits (node->type) >= narrowest
      || is_uniform (ir_operand (node, 1)))
    return NULL;
  ir_node *value = widened (r->b, node, 0, narrowest);
  ir_node *shifted
      = ir_binary (r->b, node->op, value, widened (r->b, node, 1, narrowest));
  return node->op == IR_SHL ? ir_convert (r->b, IR_TRUNC, node->type, shifted)
                            : narrowed (r->b, node, shifted);
}

/* Order.  */

/* Whether OP, which is `abs', a minimum or a maximum, is one instruction.  */
static bool
has_order_op (const cpu_target *target, ir_op op, ir_type type)
{
  if (!ir_is_vector (type) || target->isa == CPU_PORTABLE)
    return false;
  if (ir_bits (type) == 64)
    return target->isa >= CPU_AVX512;
  if (target->isa >= CPU_SSE4 || target->isa == CPU_NEON)
    return true;
  return op != IR_ABS && ir_bits (type) == (is_signed (op) ? 16 : 8);
}

static ir_node *
select_extreme (ir_builder *b, const ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_node *less
      = ir_binary (b, is_signed (node->op) ? IR_SLT : IR_ULT, left, right);
  return node->op == IR_SMIN || node->op == IR_UMIN
             ? ir_select (b, less, left, right)
             : ir_select (b, less, right, left);
}

static ir_node *
absolute_by_sign (ir_builder *b, ir_node *value)
{
  ir_node *sign = ir_binary_imm (b, IR_ASHR, value, ir_bits (value->type) - 1);
  return ir_binary (b, IR_SUB, ir_binary (b, IR_XOR, value, sign), sign);
}

static ir_node *
flip_sign (ir_builder *b, ir_node *value)
{
  if (value->op == IR_CONST)
    return ir_const (b->fn, value->type, value->imm ^ sign_bit (value->type));
  return ir_binary_imm (b, IR_XOR, value, sign_bit (value->type));
}

/* Before AVX-512, x86 compares vectors only by `eq' and `slt'.  */
static ir_node *
compare_vectors (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_type type = integer_like (ir_operand (node, 0)->type);
  if (!cpu_is_x86 (r->target) || r->target->isa == CPU_AVX512
      || node->op == IR_EQ || node->op == IR_SLT)
    return NULL;
  ir_node *left = make_bitcast (b, type, ir_operand (node, 0));
  ir_node *right = make_bitcast (b, type, ir_operand (node, 1));
  if (node->op == IR_NE)
    return ir_not (b, ir_binary (b, IR_EQ, left, right));
  if (node->op == IR_SLE)
    return ir_not (b, ir_binary (b, IR_SLT, right, left));
  if (node->op == IR_ULT)
    {
      left = flip_sign (b, left);
      return ir_binary (b, IR_SLT, left, flip_sign (b, right));
    }
  if (has_order_op (r->target, IR_UMIN, type))
    return ir_binary (b, IR_EQ, ir_binary (b, IR_UMIN, left, right), left);
  return ir_not (b, ir_binary (b, IR_ULT, right, left));
}

/* Counting bits.  */

/* VALUE >> SHIFT, with each byte masked by BYTE.  */
static ir_node *
fields (ir_builder *b, ir_node *value, unsigned shift, unsigned byte)
{
  if (shift)
    value = ir_binary_imm (b, IR_LSHR, value, shift);
  return ir_binary_imm (b, IR_AND, value, (ir_int)(~(ir_uint)0 / 255 * byte));
}

static ir_node *
popcount_by_fields (ir_builder *b, ir_node *value)
{
  static const unsigned char masks[] = { 0x55, 0x33, 0x0f };
  for (unsigned i = 0; i < sizeof masks; i++)
    {
      ir_node *low = fields (b, value, 0, masks[i]);
      value = ir_binary (b, IR_ADD, low, fields (b, value, 1u << i, masks[i]));
    }
  for (unsigned shift = 8; shift < ir_bits (value->type); shift *= 2)
    value = ir_binary (b, IR_ADD, value,
                       ir_binary_imm (b, IR_LSHR, value, shift));
  return ir_binary_imm (b, IR_AND, value, 0xff);
}

static ir_node *
reverse_bytes (ir_builder *b, ir_node *value)
{
  unsigned bytes = ir_bytes (value->type),
           last = ir_bits (value->type) / 8 - 1;
  int *picks = ARENA_ARRAY (b->fn->arena, int, bytes);
  for (unsigned i = 0; i < bytes; i++)
    picks[i] = (int)(i ^ last);
  ir_node *source = make_bitcast (b, ir_vector (IR_I8, bytes), value);
  return make_bitcast (b, value->type,
                       ir_shuffle (b, bytes, picks, 1, &source));
}

static ir_node *
count_in_vectors (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0);
  if (node->op == IR_POPCOUNT)
    return r->target->isa >= CPU_SSE4 ? NULL : popcount_by_fields (b, value);
  if (node->op == IR_CTZ)
    {
      ir_node *below = ir_binary_imm (b, IR_SUB, value, 1);
      return ir_unary (b, IR_POPCOUNT,
                       ir_binary (b, IR_AND, ir_not (b, value), below));
    }
  if (r->target->isa == CPU_AVX512 && ir_bits (node->type) >= 32)
    return NULL;
  for (unsigned shift = 1; shift < ir_bits (node->type); shift *= 2)
    value = ir_binary (b, IR_OR, value,
                       ir_binary_imm (b, IR_LSHR, value, shift));
  return ir_unary (b, IR_POPCOUNT, ir_not (b, value));
}

/* A unary op on 8 or 16 bits, done on 32.  */
static ir_node *
count_in_short (ir_builder *b, const ir_node *node)
{
  unsigned bits = ir_bits (node->type);
  ir_node *value = widened (b, node, 0, 32);
  if (node->op == IR_CTZ)
    value = ir_binary_imm (b, IR_OR, value, 1 << bits);
  value = ir_unary (b, node->op, value);
  if (node->op == IR_CLZ || node->op == IR_BSWAP)
    value = ir_binary_imm (b, node->op == IR_CLZ ? IR_SUB : IR_LSHR, value,
                           32 - bits);
  return narrowed (b, node, value);
}

/* A unary op on 128 bits, done on the halves.  */
static ir_node *
count_in_halves (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0), *done[2];
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *half = ir_convert (b, IR_TRUNC, IR_I64,
                                  ir_binary_imm (b, IR_LSHR, value, 64 * i));
      done[i] = ir_convert (b, IR_ZEXT, IR_I128, ir_unary (b, node->op, half));
    }
  if (node->op == IR_BSWAP)
    return ir_binary (b, IR_OR, ir_binary_imm (b, IR_SHL, done[0], 64),
                      done[1]);
  ir_node *sum = ir_binary (b, IR_ADD, done[0], done[1]);
  if (node->op == IR_POPCOUNT)
    return sum;
  ir_node *first = done[node->op == IR_CLZ];
  return ir_select (b, ir_binary_imm (b, IR_EQ, first, 64), sum, first);
}

static ir_node *
expand_bit_op (rewriter *r, const ir_node *node)
{
  if (node->op == IR_BSWAP && ir_bits (node->type) == 8)
    return ir_operand (node, 0);
  if (ir_is_vector (node->type))
    return node->op == IR_BSWAP ? reverse_bytes (r->b, ir_operand (node, 0))
                                : count_in_vectors (r, node);
  if (node->type == IR_I128)
    return count_in_halves (r->b, node);
  return ir_bits (node->type) < 32 ? count_in_short (r->b, node) : NULL;
}

ir_node *
expand_integer (rewriter *r, ir_node *node)
{
  bool is_vector = ir_is_vector (node->type);
  if (ir_ops[node->op].shape == IR_SHAPE_INT_COMPARE)
    return is_vector ? compare_vectors (r, node) : NULL;
  switch (node->op)
    {
    case IR_SMULH:
    case IR_UMULH:
      return multiply_high (r, node);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
      return is_vector ? divide_vectors (r->b, node) : NULL;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return is_vector ? shift_vectors (r, node) : NULL;
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return has_order_op (r->target, node->op, node->type)
                 ? NULL
                 : select_extreme (r->b, node);
    case IR_ABS:
      return has_order_op (r->target, node->op, node->type)
                 ? NULL
                 : absolute_by_sign (r->b, ir_operand (node, 0));
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_CTZ:
    case IR_BSWAP:
      return expand_bit_op (r, node);
    default:
      return NULL;
    }
}
