/* What ops give on constants.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/fold.h"

#include <float.h>

ir_int
int_type_max (ir_type type)
{
  if (ir_element (type) == IR_BOOL)
    return 1;
  return (ir_int)(~(ir_uint)0 >> (129 - ir_bits (type)));
}

ir_int
int_type_min (ir_type type)
{
  return ir_element (type) == IR_BOOL ? 0 : -int_type_max (type) - 1;
}

unsigned
int_trailing_zeros (ir_int value)
{
  uint64_t low = (uint64_t)value, high = (uint64_t)((ir_uint)value >> 64);
  if (low)
    return (unsigned)__builtin_ctzll (low);
  return high ? 64 + (unsigned)__builtin_ctzll (high) : 128;
}

unsigned
int_bit_length (ir_uint value)
{
  uint64_t low = (uint64_t)value, high = (uint64_t)(value >> 64);
  if (high)
    return 128 - (unsigned)__builtin_clzll (high);
  return low ? 64 - (unsigned)__builtin_clzll (low) : 0;
}

bool
is_int_operation (const ir_node *node)
{
  switch (ir_ops[node->op].shape)
    {
    case IR_SHAPE_INT_UNARY:
    case IR_SHAPE_INT_BINARY:
    case IR_SHAPE_BITWISE:
    case IR_SHAPE_INT_COMPARE:
      return true;
    default:
      return ir_is_extension (node) || node->op == IR_TRUNC;
    }
}

int_operation
int_operation_of (const ir_node *node)
{
  return (int_operation){ node->op, node->flags, ir_element (node->type),
                          ir_element (ir_operand (node, 0)->type) };
}

/* Integers.  */

/* Whether add, sub, mul, shl or trunc, which gave RESULT, lost something of
   its operands read as signed numbers.  */
static bool
wraps_signed (ir_op op, ir_int left, ir_int right, ir_int result)
{
  ir_int exact = left;
  if (op == IR_SHL)
    return result >> (unsigned)right != left;
  return (op == IR_ADD && __builtin_add_overflow (left, right, &exact))
         || (op == IR_SUB && __builtin_sub_overflow (left, right, &exact))
         || (op == IR_MUL && __builtin_mul_overflow (left, right, &exact))
         || exact != result;
}

static bool
wraps_unsigned (ir_op op, ir_uint left, ir_uint right, ir_uint result)
{
  ir_uint exact = left;
  if (op == IR_SHL)
    return result >> (unsigned)right != left;
  return (op == IR_ADD && __builtin_add_overflow (left, right, &exact))
         || (op == IR_SUB && __builtin_sub_overflow (left, right, &exact))
         || (op == IR_MUL && __builtin_mul_overflow (left, right, &exact))
         || exact != result;
}

static bool
is_defined (int_operation operation, ir_int left, ir_int right)
{
  switch (operation.op)
    {
    case IR_SDIV:
    case IR_SREM:
      return right != 0
             && !(right == -1 && left == int_type_min (operation.type));
    case IR_UDIV:
    case IR_UREM:
      return right != 0;
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return right >= 0 && right < ir_bits (operation.type);
    default:
      return true;
    }
}

static ir_uint
swap_bytes (ir_uint value, unsigned bits)
{
  ir_uint swapped = 0;
  for (unsigned at = 0; at < bits; at += 8)
    swapped = swapped << 8 | (value >> at & 0xff);
  return swapped;
}

static ir_int
dot (ir_op op, const ir_int words[2])
{
  unsigned bits = 32 / ir_dot_parts (op);
  ir_type type = ir_int_type (bits);
  ir_int sum = 0;
  for (unsigned at = 0; at < 32; at += bits)
    {
      ir_int product = 1;
      for (unsigned i = 0; i < 2; i++)
        product *= ir_dot_is_signed (op, i)
                       ? ir_wrap (type, words[i] >> at)
                       : (ir_int)ir_unsigned (type, words[i] >> at);
      sum += product;
    }
  return sum;
}

/* The result before it is wrapped to its type.  */
static ir_uint
compute (ir_op op, ir_type type, ir_int left, ir_int right)
{
  ir_uint uleft = ir_unsigned (type, left), uright = ir_unsigned (type, right);
  unsigned bits = ir_bits (type);
  /* clang-format off */
  switch (op)
    {
    case IR_ADD: return uleft + uright;
    case IR_SUB: return uleft - uright;
    case IR_MUL: return uleft * uright;
    case IR_SDIV: return left / right;
    case IR_UDIV: return uleft / uright;
    case IR_SREM: return left % right;
    case IR_UREM: return uleft % uright;
    case IR_SMULH: return left * right >> bits;
    case IR_UMULH: return uleft * uright >> bits;
    case IR_DOT2: case IR_SDOT4: case IR_UDOT4: case IR_USDOT4:
      return dot (op, (ir_int[]){ left, right });
    case IR_AND: return uleft & uright;
    case IR_OR: return uleft | uright;
    case IR_XOR: return uleft ^ uright;
    case IR_SHL: return uleft << uright;
    case IR_LSHR: return uleft >> uright;
    case IR_ASHR: return left >> uright;
    case IR_SMIN: return left < right ? left : right;
    case IR_SMAX: return left > right ? left : right;
    case IR_UMIN: return uleft < uright ? uleft : uright;
    case IR_UMAX: return uleft > uright ? uleft : uright;
    case IR_ABS: return left < 0 ? -uleft : uleft;
    case IR_POPCOUNT: return __builtin_popcountll ((uint64_t)uleft)
                             + __builtin_popcountll ((uint64_t)(uleft >> 64));
    case IR_CLZ: return bits - int_bit_length (uleft);
    case IR_CTZ: return left ? int_trailing_zeros (left) : bits;
    case IR_BSWAP: return swap_bytes (uleft, bits);
    case IR_EQ: return left == right;
    case IR_NE: return left != right;
    case IR_SLT: return left < right;
    case IR_SLE: return left <= right;
    case IR_ULT: return uleft < uright;
    case IR_ULE: return uleft <= uright;
    case IR_SEXT: return type == IR_BOOL ? -left : left;
    default: return uleft; /* zext and trunc.  */
    }
  /* clang-format on */
}

bool
fold_int (int_operation operation, ir_int left, ir_int right, ir_int *result)
{
  ir_op op = operation.op;
  ir_type from = operation.operand_type;
  if (!is_defined (operation, left, right))
    return false;
  *result = ir_wrap (operation.type, (ir_int)compute (op, from, left, right));
  if (operation.flags & IR_NSW && wraps_signed (op, left, right, *result))
    return false;
  return !(operation.flags & IR_NUW
           && wraps_unsigned (op, ir_unsigned (from, left),
                              ir_unsigned (from, right),
                              ir_unsigned (operation.type, *result)));
}

/* Floats.  A variant runs only when its caller rounds to nearest, as this
   process does.  NaNs and subnormal numbers are left to the machine.  */

static long double
least_normal (ir_type type)
{
  switch (ir_element (type))
    {
    case IR_F16:
      return 0x1p-14L;
    case IR_F32:
      return FLT_MIN;
    case IR_F64:
      return DBL_MIN;
    default:
      return LDBL_MIN;
    }
}

/* The least normal number is out too, as it may be a subnormal result that
   was rounded up.  */
static bool
is_ordinary (const ir_node *constant)
{
  if (!ir_is_float (constant->type))
    return true;
  long double magnitude = __builtin_fabsl (ir_float_value (constant));
  return magnitude == 0 || magnitude > least_normal (constant->type);
}

double
fold_double (ir_op op, double left, double right)
{
  switch (op)
    {
    case IR_FADD:
      return left + right;
    case IR_FSUB:
      return left - right;
    case IR_FMUL:
      return left * right;
    default:
      return left / right;
    }
}

static ir_node *
fold_float_to_int (ir_function *fn, ir_op op, ir_type type, long double value)
{
  if (ir_bits (type) > 64 || type == IR_BOOL)
    return NULL;
  long double limit = (long double)int_type_max (type) + 1;
  bool fits = op == IR_FTOSI ? value >= -limit && value < limit
                             : value >= 0 && value < 2 * limit;
  return fits ? ir_const (fn, type, (ir_int)value) : NULL;
}

static ir_node *
fold_int_to_float (ir_function *fn, ir_op op, ir_type type,
                   const ir_node *value)
{
  if (ir_bits (value->type) > 64 || !ir_is_int (value->type))
    return NULL;
  ir_int number = op == IR_SITOF
                      ? value->imm
                      : (ir_int)ir_unsigned (value->type, value->imm);
  return ir_const_float (fn, type, (long double)number);
}

static ir_node *
fold_floats (ir_function *fn, ir_op op, ir_type type, long double left,
             long double right)
{
  switch (op)
    {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
      /* A double has enough bits that rounding again, to a shorter type, is
         harmless.  */
      if (type == IR_FLONG)
        return NULL;
      return ir_const_float (fn, type,
                             fold_double (op, (double)left, (double)right));
    case IR_FNEG:
      return ir_const_float (fn, type, -left);
    case IR_FABS:
      return ir_const_float (fn, type, __builtin_fabsl (left));
    case IR_FCONVERT:
      return ir_const_float (fn, type, left);
    case IR_FEQ:
    case IR_FNE:
      return ir_const (fn, type, (left == right) == (op == IR_FEQ));
    case IR_FLT:
      return ir_const (fn, type, left < right);
    case IR_FLE:
      return ir_const (fn, type, left <= right);
    case IR_FUNORD:
      return ir_const (fn, type, false);
    case IR_FTOSI:
    case IR_FTOUI:
      return fold_float_to_int (fn, op, type, left);
    default:
      return NULL;
    }
}

static ir_node *
fold_float_lane (ir_function *fn, ir_op op, ir_type type, const ir_node *left,
                 const ir_node *right)
{
  ir_node *result = NULL;
  if (op == IR_SITOF || op == IR_UITOF)
    result = fold_int_to_float (fn, op, type, left);
  else if (ir_is_float (left->type) && is_ordinary (left)
           && is_ordinary (right))
    result = fold_floats (fn, op, type, ir_float_value (left),
                          ir_float_value (right));
  return result && is_ordinary (result) ? result : NULL;
}

ir_node *
fold_lane (ir_function *fn, const ir_node *node, ir_node *const *operands)
{
  ir_type type = ir_element (node->type);
  const ir_node *left = operands[0];
  const ir_node *right = operands[node->operands.count > 1];
  if (node->op == IR_BITCAST)
    {
      bool plain = ir_bits (type) == ir_bits (left->type) && type != IR_FLONG;
      return plain ? ir_const (fn, type, left->imm) : NULL;
    }
  if (!is_int_operation (node))
    return fold_float_lane (fn, node->op, type, left, right);

  int_operation operation = int_operation_of (node);
  operation.flags = 0;
  ir_int result;
  if (!fold_int (operation, left->imm, right->imm, &result))
    return NULL;
  return ir_const (fn, type, result);
}
