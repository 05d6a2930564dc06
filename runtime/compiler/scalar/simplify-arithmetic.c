/* Rules for arithmetic on integers, pointers and floats.
   SPDX-License-Identifier: GPL-3.0-or-later

   Where both forms give the same, a constant is added and not subtracted, a
   division or right shift is unsigned, and a minimum or maximum is signed.
   Results that ranges show to be constant never get here.  */

#include "analysis/linear.h"
#include "scalar/simplify.h"

/* (x OP a) OP b, for constants that COMBINE joins.  */
static ir_node *
join_constants (simplifier *self, ir_node *node, ir_op combine)
{
  ir_node *inner = ir_operand (node, 0), *second = ir_operand (node, 1);
  if (inner->op != node->op || !is_constant (second)
      || !is_constant (ir_operand (inner, 1)))
    return NULL;
  ir_node *first = ir_operand (inner, 1);
  unsigned flags = 0;
  ir_int joined;
  if (first->op == IR_CONST && second->op == IR_CONST)
    for (unsigned flag = IR_NSW; flag <= IR_NUW; flag <<= 1)
      {
        ir_type type = ir_element (first->type);
        if (fold_int ((int_operation){ combine, flag, type, type }, first->imm,
                      second->imm, &joined))
          flags |= flag & node->flags & inner->flags;
      }
  return make_flagged (self, node->op, flags, ir_operand (inner, 0),
                       make_binary (self, combine, first, second));
}

/* Sums.  */

static bool
is_sum (const ir_node *node)
{
  return node->op == IR_ADD || node->op == IR_SUB;
}

/* Whether FORM, that of the sum NODE, has lost a term of its operands.  */
static bool
terms_cancel (const ir_node *node, const linear_form *form)
{
  return linear_form_of (ir_operand (node, 0)).count
             + linear_form_of (ir_operand (node, 1)).count
         > form->count + 1;
}

/* A sum in which all terms but at most one cancel: (n + i + 1) - i.  */
static ir_node *
cancel_terms (simplifier *self, ir_node *node)
{
  if (ir_bits (node->type) > 64 || is_constant (ir_operand (node, 1))
      || (node->op == IR_ADD && !is_sum (ir_operand (node, 0))
          && !is_sum (ir_operand (node, 1))))
    return NULL;
  linear_form form = linear_form_of (node);
  ir_node *constant = make_const (self, node, form.constant);
  if (form.count == 0)
    return constant;
  linear_term term = form.terms[0];
  if (form.count > 1 || !ir_is_int (term.value->type)
      || !terms_cancel (node, &form))
    return NULL;

  bool exact = form.exact && constant->imm == form.constant
               && (term.scale == 1 || form.constant == 0)
               && ir_wrap (node->type, term.scale) == term.scale
               && ir_bits (term.value->type) + term.is_unsigned
                      <= ir_bits (node->type);
  unsigned flags = exact ? IR_NSW : 0;
  ir_node *value = make_resize (self, term.is_unsigned ? IR_ZEXT : IR_SEXT,
                                node->type, term.value);
  value = make_flagged (self, IR_MUL, flags, value,
                        make_const (self, node, term.scale));
  return make_flagged (self, IR_ADD, flags, value, constant);
}

/* The X of 0 - X, or null.  */
static ir_node *
negated_value (const ir_node *node)
{
  bool negates = node->op == IR_SUB && ir_is_const (ir_operand (node, 0), 0);
  return negates ? ir_operand (node, 1) : NULL;
}

/* sext (x + a) + b, as in the trip count of `i <= n - 1'.  */
static ir_node *
join_across_extension (simplifier *self, ir_node *node)
{
  ir_node *wide = ir_operand (node, 0);
  ir_int inner, outer;
  if (node->type != IR_I64 || !match_with_const (node, IR_ADD, &outer)
      || wide->op != IR_SEXT || !(ir_operand (wide, 0)->flags & IR_NSW)
      || !match_with_const (ir_operand (wide, 0), IR_ADD, &inner))
    return NULL;
  ir_node *narrow = ir_operand (ir_operand (wide, 0), 0);
  return make_binary (self, IR_ADD,
                      make_resize (self, IR_SEXT, IR_I64, narrow),
                      make_const (self, node, inner + outer));
}

static ir_node *
simplify_add (simplifier *self, ir_node *node)
{
  if (ir_is_const (ir_operand (node, 1), 0))
    return ir_operand (node, 0);
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *one = ir_operand (node, i), *other = ir_operand (node, !i);
      if (negated_value (one))
        return make_flagged (self, IR_SUB, node->flags & one->flags & IR_NSW,
                             other, negated_value (one));
      if (one->op == IR_SUB && ir_operand (one, 1) == other)
        return ir_operand (one, 0);
    }
  ir_node *joined = join_constants (self, node, IR_ADD);
  if (!joined)
    joined = join_across_extension (self, node);
  return joined ? joined : cancel_terms (self, node);
}

static ir_node *
simplify_sub (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (right->op == IR_CONST && right->imm != int_type_min (node->type))
    return make_flagged (self, IR_ADD, node->flags & IR_NSW, left,
                         make_const (self, node, -right->imm));
  if (negated_value (right))
    return make_flagged (self, IR_ADD, node->flags & right->flags & IR_NSW,
                         left, negated_value (right));
  for (unsigned i = 0; i < 2 && left->op == IR_ADD; i++)
    if (ir_operand (left, i) == right)
      return ir_operand (left, !i);
  return cancel_terms (self, node);
}

static ir_node *
simplify_mul (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (ir_is_const (right, 0))
    return right;
  if (ir_is_const (right, 1))
    return left;
  if (ir_is_const (right, -1))
    return make_flagged (self, IR_SUB, node->flags & IR_NSW,
                         make_const (self, node, 0), left);
  return join_constants (self, node, IR_MUL);
}

/* Division and shifts.  */

/* NODE divides by DIVISOR, rounding down or, if TRUNCATES, towards zero.  It
   may undo a product: (12 * n + 11) / 12.  */
static ir_node *
divide_product (simplifier *self, ir_node *node, ir_int divisor,
                bool truncates)
{
  bool is_signed = node->op == IR_SDIV || node->op == IR_ASHR;
  unsigned flag = is_signed ? IR_NSW : IR_NUW;
  ir_node *product = ir_operand (node, 0);
  ir_int rest = 0, factor;
  if (product->flags & flag && match_with_const (product, IR_ADD, &rest))
    product = ir_operand (product, 0);
  if (match_with_const (product, IR_SHL, &factor) && factor >= 0
      && factor < 63)
    factor = (ir_int)1 << factor;
  else if (!match_with_const (product, IR_MUL, &factor))
    return NULL;
  if (!(product->flags & flag) || factor <= 0 || factor % divisor || rest < 0
      || rest >= divisor || (rest && truncates) || divisor < 2)
    return NULL;
  return make_flagged (self, IR_MUL, flag, ir_operand (product, 0),
                       make_const (self, node, factor / divisor));
}

static ir_node *
simplify_signed_division (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  bool divides = node->op == IR_SDIV;
  if (never_negative (self, left) && never_negative (self, right))
    return make_binary (self, divides ? IR_UDIV : IR_UREM, left, right);
  if (right->op == IR_CONST && right->imm < -1
      && right->imm != int_type_min (node->type))
    {
      ir_node *positive = make_binary (self, node->op, left,
                                       make_const (self, node, -right->imm));
      return divides ? make_flagged (self, IR_SUB, IR_NSW,
                                     make_const (self, node, 0), positive)
                     : positive;
    }
  if (!divides || right->op != IR_CONST)
    return NULL;
  if (right->imm == 1 || right->imm == -1)
    return make_binary (self, IR_MUL, left, right);
  return right->imm > 0 ? divide_product (self, node, right->imm, true) : NULL;
}

static ir_node *
simplify_unsigned_division (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  bool divides = node->op == IR_UDIV;
  if (always_holds (self, IR_ULT, left, right))
    return divides ? make_const (self, node, 0) : left;
  if (right->op != IR_CONST || right->imm <= 0)
    return NULL;
  if (!int_is_power_of_two (right->imm))
    return divides ? divide_product (self, node, right->imm, false) : NULL;
  ir_int by = divides ? int_trailing_zeros (right->imm) : right->imm - 1;
  return make_binary (self, divides ? IR_LSHR : IR_AND, left,
                      make_const (self, node, by));
}

/* A right shift by COUNT of an `or', of which it drops one side.  */
static ir_node *
shift_out_part (simplifier *self, ir_node *node, ir_int count)
{
  ir_node *whole = ir_operand (node, 0);
  for (unsigned i = 0; i < 2 && whole->op == IR_OR; i++)
    if (range_within (range_here (self, ir_operand (whole, i)), 0,
                      ((ir_int)1 << count) - 1))
      return make_binary (self, node->op, ir_operand (whole, !i),
                          ir_operand (node, 1));
  return NULL;
}

static ir_node *
simplify_shift (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0);
  ir_int count, earlier, bits = ir_bits (node->type);
  if (node->op == IR_ASHR && never_negative (self, left))
    return make_binary (self, IR_LSHR, left, ir_operand (node, 1));
  if (!match_with_const (node, node->op, &count) || count < 0 || count >= bits)
    return NULL;
  if (count == 0)
    return left;
  if (match_with_const (left, node->op, &earlier) && earlier >= 0
      && earlier < bits - count)
    return make_flagged (self, node->op, node->flags & left->flags,
                         ir_operand (left, 0),
                         make_const (self, node, earlier + count));
  if (node->op == IR_SHL || count > 64)
    return NULL;
  ir_node *part = shift_out_part (self, node, count);
  return part ? part : divide_product (self, node, (ir_int)1 << count, false);
}

/* Minima and maxima.  */

static ir_node *
simplify_extremum (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  bool is_signed = node->op == IR_SMIN || node->op == IR_SMAX;
  bool is_max = node->op == IR_SMAX || node->op == IR_UMAX;
  /* This makes a divisor safe even where it has a meaningless value, of which
     ranges do not speak.  */
  if (node->op == IR_UMAX && ir_is_const (right, 1))
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *one = ir_operand (node, i), *other = ir_operand (node, !i);
      if (always_holds (self, is_signed ? IR_SLE : IR_ULE, one, other))
        return is_max ? other : one;
      if (one->op == node->op
          && (ir_operand (one, 0) == other || ir_operand (one, 1) == other))
        return one;
    }
  if (!is_signed && never_negative (self, left)
      && never_negative (self, right))
    return make_binary (self, is_max ? IR_SMAX : IR_SMIN, left, right);
  return join_constants (self, node, node->op);
}

ir_node *
simplify_arithmetic (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_ADD:
      return simplify_add (self, node);
    case IR_SUB:
      return simplify_sub (self, node);
    case IR_MUL:
      return simplify_mul (self, node);
    case IR_PTRADD:
      return ir_is_const (ir_operand (node, 1), 0)
                 ? left
                 : join_constants (self, node, IR_ADD);
    case IR_SDIV:
    case IR_SREM:
      return simplify_signed_division (self, node);
    case IR_UDIV:
    case IR_UREM:
      return simplify_unsigned_division (self, node);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
      return simplify_shift (self, node);
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX:
      return simplify_extremum (self, node);
    case IR_ABS:
      return left->op == IR_ABS || never_negative (self, left) ? left : NULL;
    default:
      return NULL;
    }
}

/* Bits of integers.  */

/* The bits that VALUE may have set.  */
static ir_int
possible_bits (simplifier *self, const ir_node *value)
{
  value_range range = range_here (self, value);
  ir_uint bits = range.zero_bits < 128 ? ~(ir_uint)0 << range.zero_bits : 0;
  if (range.lower >= 0)
    bits &= ((ir_uint)1 << int_bit_length ((ir_uint)range.upper)) - 1;
  ir_int mask;
  return (ir_int)bits & (match_with_const (value, IR_AND, &mask) ? mask : -1);
}

/* VALUE & MASK, without what the mask makes pointless.  */
static ir_node *
simplify_masking (simplifier *self, ir_node *value, ir_node *mask)
{
  ir_int possible = possible_bits (self, value);
  if (!(possible & ~mask->imm))
    return value;
  if (!(possible & mask->imm))
    return make_const (self, value, 0);
  for (unsigned i = 0; i < 2 && value->op == IR_OR; i++)
    if (!(possible_bits (self, ir_operand (value, i)) & mask->imm))
      return make_binary (self, IR_AND, ir_operand (value, !i), mask);
  return NULL;
}

ir_node *
simplify_bitwise (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (left == right)
    return node->op == IR_XOR ? make_const (self, node, 0) : left;
  if (node->op != IR_AND && ir_is_const (right, 0))
    return left;
  if (node->op == IR_OR && ir_is_const (right, -1))
    return right;
  ir_node *simpler = node->op == IR_AND && right->op == IR_CONST
                         ? simplify_masking (self, left, right)
                         : NULL;
  return simpler ? simpler : join_constants (self, node, node->op);
}

/* Floats.  Even x * 1 is not x, if subnormal numbers are flushed.  */

/* 1 / CONSTANT, if that is a power of two of moderate size.  */
static ir_node *
exact_reciprocal (simplifier *self, const ir_node *constant)
{
  if (constant->op != IR_CONST || ir_is_half (constant->type))
    return NULL;
  long double value = ir_float_value (constant);
  long double scaled = __builtin_fabsl (value) * 0x1p32L;
  if (!(scaled >= 1 && scaled <= 0x1p64L) || scaled != (ir_int)scaled
      || !int_is_power_of_two ((ir_int)scaled))
    return NULL;
  return ir_const_float (self->fn, constant->type, 1 / value);
}

ir_node *
simplify_float (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0);
  if (node->op == IR_FNEG && left->op == IR_FNEG)
    return ir_operand (left, 0);
  if (node->op == IR_FABS && (left->op == IR_FNEG || left->op == IR_FABS))
    return make_unary (self, IR_FABS, node->type, ir_operand (left, 0));
  ir_node *reciprocal = node->op == IR_FDIV
                            ? exact_reciprocal (self, ir_operand (node, 1))
                            : NULL;
  return reciprocal
             ? make_flagged (self, IR_FMUL, node->flags, left, reciprocal)
             : NULL;
}
