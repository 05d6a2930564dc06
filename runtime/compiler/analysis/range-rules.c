/* Arithmetic on value ranges: one rule for each op, which gives both the
   interval and the divisibility.
   SPDX-License-Identifier: GPL-3.0-or-later

   Rules compute with 128 bits, where nothing on 64-bit operands overflows
   unnoticed.  They give up on an i128 operand that needs more than 64.  */

#include "analysis/range-rules.h"

static ir_int
least (ir_int a, ir_int b)
{
  return a < b ? a : b;
}

static ir_int
greatest (ir_int a, ir_int b)
{
  return a > b ? a : b;
}

static unsigned
fewest_zeros (value_range a, value_range b)
{
  return a.zero_bits < b.zero_bits ? a.zero_bits : b.zero_bits;
}

static value_range
between (ir_int lower, ir_int upper)
{
  return (value_range){ lower, upper, 0 };
}

static value_range
with_zeros (value_range range, ir_int zero_bits)
{
  range.zero_bits = (unsigned)least (greatest (zero_bits, 0), 128);
  return range;
}

value_range
range_full (ir_type type)
{
  return between (int_type_min (type), int_type_max (type));
}

value_range
range_single (ir_int value)
{
  return (value_range){ value, value, int_trailing_zeros (value) };
}

value_range
range_union (value_range a, value_range b)
{
  return (value_range){ least (a.lower, b.lower), greatest (a.upper, b.upper),
                        fewest_zeros (a, b) };
}

/* RANGE with its ends moved in to multiples of what it is divisible by.  */
static value_range
tighten (value_range range)
{
  ir_int mask = ((ir_int)1 << least (range.zero_bits, 64)) - 1, lower;
  if (!__builtin_add_overflow (range.lower, mask, &lower)
      && (lower & ~mask) <= (range.upper & ~mask))
    {
      range.lower = lower & ~mask;
      range.upper &= ~mask;
    }
  return range.lower == range.upper ? range_single (range.lower) : range;
}

value_range
range_intersect (value_range a, value_range b)
{
  value_range both = { greatest (a.lower, b.lower), least (a.upper, b.upper),
                       (unsigned)greatest (a.zero_bits, b.zero_bits) };
  return both.lower <= both.upper ? tighten (both) : a;
}

/* Reading and writing at a type.  */

/* The bits of RANGE read as unsigned numbers, for at most 64 of them.  */
static value_range
as_unsigned (ir_type type, value_range range)
{
  if (range.lower >= 0)
    return range;
  ir_int modulus = (ir_int)1 << ir_bits (type);
  if (range.upper >= 0)
    return (value_range){ 0, modulus - 1, range.zero_bits };
  return (value_range){ range.lower + modulus, range.upper + modulus,
                        range.zero_bits };
}

/* What the numbers of EXACT become when wrapped to TYPE.  */
static value_range
wrapped (ir_type type, value_range exact)
{
  ir_int lower = ir_wrap (type, exact.lower);
  ir_int upper = ir_wrap (type, exact.upper);
  bool in_one_piece = lower <= upper
                      && (ir_uint)upper - (ir_uint)lower
                             == (ir_uint)exact.upper - (ir_uint)exact.lower;
  return with_zeros (in_one_piece ? between (lower, upper) : range_full (type),
                     exact.zero_bits);
}

static value_range
unsigned_full (ir_type type)
{
  return between (0, (ir_int)ir_unsigned (type, -1));
}

/* add, sub, mul, shl and trunc, which can wrap.  */

/* A product of two unsigned 64-bit numbers can be too large.  */
static ir_int
saturated_product (ir_int a, ir_int b)
{
  ir_int product;
  if (!__builtin_mul_overflow (a, b, &product))
    return product;
  return (a < 0) != (b < 0) ? int_type_min (IR_I128) : int_type_max (IR_I128);
}

static value_range
exact_product (value_range a, value_range b)
{
  ir_int corners[] = { saturated_product (a.lower, b.lower),
                       saturated_product (a.lower, b.upper),
                       saturated_product (a.upper, b.lower),
                       saturated_product (a.upper, b.upper) };
  value_range product = range_single (corners[0]);
  for (unsigned i = 1; i < 4; i++)
    product = range_union (product, range_single (corners[i]));
  return with_zeros (product, a.zero_bits + b.zero_bits);
}

/* The counts in RANGE for which a shift of TYPE is defined.  */
static value_range
shift_counts (ir_type type, value_range range)
{
  return range_intersect (between (0, ir_bits (type) - 1), range);
}

static value_range
exact_result (int_operation operation, value_range a, value_range b)
{
  switch (operation.op)
    {
    case IR_ADD:
      return (value_range){ a.lower + b.lower, a.upper + b.upper,
                            fewest_zeros (a, b) };
    case IR_SUB:
      return (value_range){ a.lower - b.upper, a.upper - b.lower,
                            fewest_zeros (a, b) };
    case IR_MUL:
      return exact_product (a, b);
    case IR_SHL:
      b = shift_counts (operation.type, b);
      return exact_product (a, (value_range){ (ir_int)1 << b.lower,
                                              (ir_int)1 << b.upper,
                                              (unsigned)b.lower });
    default:
      return a;
    }
}

static value_range
exact_unsigned_result (int_operation operation, value_range a, value_range b)
{
  ir_type type = operation.operand_type;
  return exact_result (operation, as_unsigned (type, a),
                       as_unsigned (type, b));
}

static value_range
wrapping_rule (int_operation operation, value_range a, value_range b)
{
  ir_type type = operation.type;
  value_range exact = exact_result (operation, a, b);
  value_range result = wrapped (type, exact);
  if (operation.flags & IR_NSW)
    result = range_intersect (result, exact);
  if (operation.flags & IR_NUW && operation.operand_type != IR_I128)
    {
      exact = range_intersect (unsigned_full (type),
                               exact_unsigned_result (operation, a, b));
      result = range_intersect (result, wrapped (type, exact));
    }
  return result;
}

/* Division.  */

static value_range
quotient_by_one_sign (value_range a, ir_int first, ir_int last)
{
  return range_union (range_union (range_single (a.lower / first),
                                   range_single (a.lower / last)),
                      range_union (range_single (a.upper / first),
                                   range_single (a.upper / last)));
}

static value_range
quotient_rule (value_range a, value_range b)
{
  value_range positive
      = quotient_by_one_sign (a, greatest (b.lower, 1), greatest (b.upper, 1));
  value_range negative
      = quotient_by_one_sign (a, least (b.lower, -1), least (b.upper, -1));
  value_range result = b.lower >= 0   ? positive
                       : b.upper <= 0 ? negative
                                      : range_union (positive, negative);
  bool shifts = b.lower == b.upper && int_is_power_of_two (b.lower);
  return with_zeros (
      result, shifts ? (ir_int)a.zero_bits - int_trailing_zeros (b.lower) : 0);
}

static value_range
remainder_rule (value_range a, value_range b)
{
  if (a.lower >= 0 && a.upper < b.lower)
    return a;
  ir_int most = greatest (greatest (-b.lower, b.upper) - 1, 0);
  return (value_range){ greatest (least (a.lower, 0), -most),
                        least (greatest (a.upper, 0), most),
                        fewest_zeros (a, b) };
}

/* Shifts to the right, and high halves.  */

static value_range
shift_right_rule (value_range a, value_range counts)
{
  return with_zeros (
      between (least (a.lower >> counts.lower, a.lower >> counts.upper),
               greatest (a.upper >> counts.lower, a.upper >> counts.upper)),
      a.zero_bits - counts.upper);
}

static value_range
unsigned_high_half_rule (unsigned bits, value_range a, value_range b)
{
  return between ((ir_int)((ir_uint)a.lower * (ir_uint)b.lower >> bits),
                  (ir_int)((ir_uint)a.upper * (ir_uint)b.upper >> bits));
}

/* Bitwise ops.  */

/* The narrowest [-2^N, 2^N), or [0, 2^N), that holds A and B.  No bitwise op
   leads out of it.  */
static value_range
bit_envelope (value_range a, value_range b)
{
  value_range both = range_union (a, b);
  ir_int widest = greatest (both.upper, ~both.lower);
  ir_int limit = (ir_int)1 << int_bit_length ((ir_uint)widest);
  return (value_range){ both.lower < 0 ? -limit : 0, limit - 1,
                        both.zero_bits };
}

static value_range
and_rule (value_range a, value_range b)
{
  value_range result = bit_envelope (a, b);
  result.upper = greatest (a.upper, b.upper);
  if (a.lower >= 0)
    result = between (0, a.upper);
  if (b.lower >= 0)
    result = between (0, least (result.upper, b.upper));
  return with_zeros (result, greatest (a.zero_bits, b.zero_bits));
}

static value_range
or_rule (value_range a, value_range b)
{
  value_range result = bit_envelope (a, b);
  result.lower = result.lower == 0 ? greatest (a.lower, b.lower)
                                   : least (a.lower, b.lower);
  if (a.upper < 0 || b.upper < 0)
    result.upper = -1;
  return result;
}

static value_range
xor_rule (value_range a, value_range b)
{
  if (b.lower == -1 && b.upper == -1)
    return between (~a.upper, ~a.lower);
  return bit_envelope (a, b);
}

/* Minima, maxima and magnitudes.  */

static value_range
min_rule (value_range a, value_range b)
{
  return (value_range){ least (a.lower, b.lower), least (a.upper, b.upper),
                        fewest_zeros (a, b) };
}

static value_range
max_rule (value_range a, value_range b)
{
  return (value_range){ greatest (a.lower, b.lower),
                        greatest (a.upper, b.upper), fewest_zeros (a, b) };
}

static value_range
abs_rule (value_range a)
{
  return (value_range){ greatest (greatest (a.lower, -a.upper), 0),
                        greatest (-a.lower, a.upper), a.zero_bits };
}

/* Counts of bits, on unsigned numbers.  */

static value_range
bit_count_rule (ir_op op, unsigned bits, value_range a)
{
  unsigned longest = int_bit_length ((ir_uint)a.upper);
  if (op == IR_POPCOUNT)
    return between (a.lower > 0, longest);
  if (op == IR_CLZ)
    return between (bits - longest, bits - int_bit_length ((ir_uint)a.lower));
  return between (0, a.lower > 0 ? longest - 1 : bits);
}

/* Comparisons.  */

static value_range
truth (bool always, bool never)
{
  return between (always, always || !never);
}

static value_range
compare_rule (ir_op op, value_range a, value_range b)
{
  if (op == IR_SLT || op == IR_ULT)
    return truth (a.upper < b.lower, a.lower >= b.upper);
  if (op == IR_SLE || op == IR_ULE)
    return truth (a.upper <= b.lower, a.lower > b.upper);
  bool same = a.lower == b.upper && a.upper == b.lower;
  bool apart
      = a.upper < b.lower || b.upper < a.lower
        || (b.lower == b.upper && int_trailing_zeros (b.lower) < a.zero_bits);
  return op == IR_EQ ? truth (same, apart) : truth (apart, same);
}

/* The table of rules.  */

static bool
reads_unsigned (ir_op op)
{
  switch (op)
    {
    case IR_UDIV:
    case IR_UREM:
    case IR_UMULH:
    case IR_LSHR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_CTZ:
    case IR_ULT:
    case IR_ULE:
    case IR_ZEXT:
      return true;
    default:
      return false;
    }
}

/* The result before it is wrapped, for operands read as the op reads
   them.  */
static value_range
apply_rule (int_operation operation, value_range a, value_range b)
{
  ir_type type = operation.operand_type;
  switch (operation.op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC:
      return wrapping_rule (operation, a, b);
    case IR_SDIV:
    case IR_UDIV:
      return quotient_rule (a, b);
    case IR_SREM:
    case IR_UREM:
      return remainder_rule (a, b);
    case IR_SMULH:
      return shift_right_rule (exact_product (a, b),
                               range_single (ir_bits (type)));
    case IR_UMULH:
      return unsigned_high_half_rule (ir_bits (type), a, b);
    case IR_LSHR:
    case IR_ASHR:
      return shift_right_rule (a, shift_counts (type, b));
    case IR_AND:
      return and_rule (a, b);
    case IR_OR:
      return or_rule (a, b);
    case IR_XOR:
      return xor_rule (a, b);
    case IR_SMIN:
    case IR_UMIN:
      return min_rule (a, b);
    case IR_SMAX:
    case IR_UMAX:
      return max_rule (a, b);
    case IR_ABS:
      return abs_rule (a);
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_CTZ:
      return bit_count_rule (operation.op, ir_bits (type), a);
    case IR_EQ:
    case IR_NE:
    case IR_SLT:
    case IR_SLE:
    case IR_ULT:
    case IR_ULE:
      return compare_rule (operation.op, a, b);
    case IR_SEXT:
      return type == IR_BOOL ? between (-a.upper, -a.lower) : a;
    case IR_ZEXT:
      return a;
    default:
      return range_full (operation.type);
    }
}

/* Whether the rules can compute with the operands of OPERATION.  */
static bool
is_tractable (int_operation operation, value_range a, value_range b)
{
  if (operation.operand_type != IR_I128)
    return true;
  ir_int lowest = reads_unsigned (operation.op) ? 0 : INT64_MIN;
  return operation.op != IR_SHL
         && range_within (range_union (a, b), lowest, INT64_MAX);
}

value_range
range_apply (int_operation operation, value_range left, value_range right)
{
  ir_int result;
  if (left.lower == left.upper && right.lower == right.upper
      && fold_int (operation, left.lower, right.lower, &result))
    return range_single (result);
  if (!is_tractable (operation, left, right))
    return range_full (operation.type);
  if (reads_unsigned (operation.op))
    {
      left = as_unsigned (operation.operand_type, left);
      right = as_unsigned (operation.operand_type, right);
    }
  return tighten (
      wrapped (operation.type, apply_rule (operation, left, right)));
}

unsigned
range_proved_flags (int_operation operation, value_range left,
                    value_range right)
{
  ir_op op = operation.op;
  ir_type type = operation.type;
  if (!(op == IR_ADD || op == IR_SUB || op == IR_MUL || op == IR_SHL
        || op == IR_TRUNC)
      || operation.operand_type == IR_I128 || type == IR_BOOL)
    return 0;
  bool fits_signed = range_within (exact_result (operation, left, right),
                                   int_type_min (type), int_type_max (type));
  bool fits_unsigned
      = range_within (exact_unsigned_result (operation, left, right), 0,
                      unsigned_full (type).upper);
  return (fits_signed ? IR_NSW : 0) | (fits_unsigned ? IR_NUW : 0);
}
