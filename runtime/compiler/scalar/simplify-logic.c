/* Rules for comparisons, bools and selects.
   SPDX-License-Identifier: GPL-3.0-or-later

   Where both forms give the same, a comparison is signed, and is made before
   its operands are extended.  */

#include "analysis/linear.h"
#include "scalar/simplify.h"

/* Comparisons.  */

static bool
is_signed_order (ir_op op)
{
  return op == IR_SLT || op == IR_SLE;
}

static bool
is_equality (ir_op op)
{
  return op == IR_EQ || op == IR_NE;
}

/* NODE with its operand number SIDE replaced by ONE, and the other by
   OTHER.  */
static ir_node *
compare_instead (simplifier *self, ir_op op, unsigned side, ir_node *one,
                 ir_node *other)
{
  return make_binary (self, op, side ? other : one, side ? one : other);
}

/* Whether VALUE is a constant, or a choice among constants.  */
static bool
is_enumerated (const ir_node *value, unsigned depth)
{
  if (value->op != IR_SELECT || depth == 0)
    return value->op == IR_CONST;
  return is_enumerated (ir_operand (value, 1), depth - 1)
         && is_enumerated (ir_operand (value, 2), depth - 1);
}

/* The value of the type of NARROW that extends to VALUE by EXTENSION.  */
static ir_node *
before_extension (simplifier *self, ir_node *value, ir_op extension,
                  const ir_node *narrow)
{
  if (value->op == extension && ir_operand (value, 0)->type == narrow->type)
    return ir_operand (value, 0);
  if (value->op != IR_CONST)
    return NULL;
  ir_int extended = extension == IR_SEXT
                        ? ir_wrap (narrow->type, value->imm)
                        : (ir_int)ir_unsigned (narrow->type, value->imm);
  return extended == value->imm ? make_const (self, narrow, extended) : NULL;
}

static ir_node *
compare_extended (simplifier *self, ir_op op, unsigned side, ir_node *one,
                  ir_node *other)
{
  ir_node *narrow = ir_operand (one, 0);
  if (!ir_is_int (narrow->type))
    {
      if (other->op != IR_CONST)
        return NULL;
      ir_node *set = make_const (self, one, one->op == IR_SEXT ? -1 : 1);
      return make_select (
          self, narrow, compare_instead (self, op, side, set, other),
          compare_instead (self, op, side, make_const (self, one, 0), other));
    }
  other = before_extension (self, other, one->op, narrow);
  if (one->op == IR_ZEXT && is_signed_order (op))
    op = op == IR_SLT ? IR_ULT : IR_ULE;
  return other ? compare_instead (self, op, side, narrow, other) : NULL;
}

/* A comparison of ONE, its operand number SIDE, with a constant.  */
static ir_node *
compare_with_constant (simplifier *self, ir_op op, unsigned side, ir_node *one,
                       ir_node *constant)
{
  if (one->op == IR_SELECT && is_enumerated (one, 6))
    return make_select (
        self, ir_operand (one, 0),
        compare_instead (self, op, side, ir_operand (one, 1), constant),
        compare_instead (self, op, side, ir_operand (one, 2), constant));
  if (one->op == IR_SUB && is_equality (op) && constant->imm == 0)
    return make_binary (self, op, ir_operand (one, 0), ir_operand (one, 1));

  /* An order keeps its operands, which a minimum may be made of.  */
  ir_int added;
  if (!is_equality (op) || !match_with_const (one, IR_ADD, &added))
    return NULL;
  return make_binary (
      self, op, ir_operand (one, 0),
      make_binary (self, IR_SUB, constant, ir_operand (one, 1)));
}

/* A comparison of two values that lie a constant apart.  */
static ir_node *
compare_neighbours (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  linear_form gap;
  if (ir_bits (left->type) > 64 || !linear_difference (left, right, &gap)
      || gap.count)
    return NULL;
  if (is_equality (node->op))
    return make_const (self, node,
                       (ir_wrap (left->type, gap.constant) == 0)
                           == (node->op == IR_EQ));
  if (!is_signed_order (node->op) || !gap.exact)
    return NULL;
  return make_const (self, node, gap.constant < (node->op == IR_SLE));
}

ir_node *
simplify_comparison (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if ((node->op == IR_ULT || node->op == IR_ULE) && ir_is_int (left->type)
      && never_negative (self, left) && never_negative (self, right))
    return make_binary (self, node->op == IR_ULT ? IR_SLT : IR_SLE, left,
                        right);
  for (unsigned side = 0; side < 2; side++)
    {
      ir_node *one = side ? right : left, *other = side ? left : right;
      ir_node *simpler = NULL;
      if (ir_is_extension (one))
        simpler = compare_extended (self, node->op, side, one, other);
      else if (other->op == IR_CONST)
        simpler = compare_with_constant (self, node->op, side, one, other);
      if (simpler)
        return simpler;
    }
  return right->op == IR_CONST ? NULL : compare_neighbours (self, node);
}

/* Bools.  */

static ir_node *
simplify_xor (simplifier *self, ir_node *left, ir_node *right)
{
  if (left == right)
    return make_const (self, left, false);
  if (right->op != IR_CONST)
    return NULL;
  if (!right->imm)
    return left;
  if (left->op == IR_FEQ || left->op == IR_FNE)
    return make_binary (self, left->op == IR_FEQ ? IR_FNE : IR_FEQ,
                        ir_operand (left, 0), ir_operand (left, 1));
  if (!is_comparison (left))
    return negated_test (left);
  comparison opposite = comparison_of (left, false);
  return make_binary (self, opposite.op, opposite.left, opposite.right);
}

/* TEST, without the parts that KNOWN decides.  */
static ir_node *
test_given (simplifier *self, const premises *known, ir_node *test)
{
  decision truth = premises_decide (known, test);
  if (truth != NOT_KNOWN)
    return make_const (self, test, truth);
  if (test->op == IR_AND || test->op == IR_OR)
    for (unsigned i = 0; i < 2; i++)
      if (premises_decide (known, ir_operand (test, i))
          == (decision)(test->op == IR_AND))
        return ir_operand (test, !i);
  return test;
}

/* (a && b) || (a && c), and the same with the ops exchanged.  */
static ir_node *
factor_junction (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_op inner = node->op == IR_AND ? IR_OR : IR_AND;
  if (left->op != inner || right->op != inner)
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    for (unsigned j = 0; j < 2; j++)
      if (ir_operand (left, i) == ir_operand (right, j))
        return make_binary (self, inner, ir_operand (left, i),
                            make_binary (self, node->op, ir_operand (left, !i),
                                         ir_operand (right, !j)));
  return NULL;
}

ir_node *
simplify_logic (simplifier *self, ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  if (node->op == IR_XOR)
    return simplify_xor (self, left, right);
  bool neutral = node->op == IR_AND;
  if (right->op == IR_CONST)
    return right->imm == neutral ? left : right;

  /* A test and its opposite are then seen to be so.  */
  if (negated_test (left) && negated_test (right))
    return make_not (self,
                     make_binary (self, neutral ? IR_OR : IR_AND,
                                  negated_test (left), negated_test (right)));

  /* Each side matters only when the other is neutral.  */
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *one = ir_operand (node, i), *other = ir_operand (node, !i);
      premises known;
      premises_from (&known, one, neutral);
      ir_node *simpler = test_given (self, &known, other);
      if (simpler != other)
        return make_binary (self, node->op, one, simpler);
    }
  return factor_junction (self, node);
}

/* Selects.  */

static ir_node *
select_bools (simplifier *self, ir_node *test, ir_node *first, ir_node *second)
{
  if (first == test || ir_is_const (first, true))
    return make_binary (self, IR_OR, test, second);
  if (second == test || ir_is_const (second, false))
    return make_binary (self, IR_AND, test, first);
  if (ir_is_const (first, false))
    return make_binary (self, IR_AND, make_not (self, test), second);
  if (ir_is_const (second, true))
    return make_binary (self, IR_OR, make_not (self, test), first);
  return NULL;
}

/* Whether choosing VALUE is choosing operand number SIDE of the comparison
   ORDER.  A constant may be one off, as in x <= 9 ? x : 10.  */
static bool
stands_for (const ir_node *value, comparison order, unsigned side)
{
  const ir_node *compared = side ? order.right : order.left;
  bool is_signed = is_signed_order (order.op);
  if (value->op != IR_CONST || compared->op != IR_CONST)
    return value == compared
           || (value->op == (is_signed ? IR_SEXT : IR_ZEXT)
               && ir_operand (value, 0) == compared);
  if (ir_bits (value->type) > 64 || ir_bits (compared->type) > 64)
    return false;
  ir_int gap = is_signed
                   ? value->imm - compared->imm
                   : (ir_int)(ir_unsigned (value->type, value->imm)
                              - ir_unsigned (compared->type, compared->imm));
  bool strict = order.op == IR_SLT || order.op == IR_ULT;
  return gap == 0 || gap == (strict == side ? -1 : 1);
}

static ir_node *
select_extremum (simplifier *self, comparison order, ir_node *first,
                 ir_node *second)
{
  bool is_signed = is_signed_order (order.op);
  if (stands_for (first, order, 0) && stands_for (second, order, 1))
    return make_binary (self, is_signed ? IR_SMIN : IR_UMIN, first, second);
  if (stands_for (first, order, 1) && stands_for (second, order, 0))
    return make_binary (self, is_signed ? IR_SMAX : IR_UMAX, first, second);
  return NULL;
}

/* x < y ? x + 1 : y, which GCC makes of the lesser of x + 1 and y.  A SUM that
   is not chosen may have overflowed, so it stops at the end of the type.  */
static ir_node *
select_offset_extremum (simplifier *self, comparison order, ir_node *sum,
                        ir_node *other)
{
  bool is_minimum = other == order.right;
  const ir_node *compared = is_minimum ? order.left : order.right;
  ir_int added, ahead = 0;
  if (compared->flags & IR_NSW && sum->op == IR_ADD
      && compared != ir_operand (sum, 0)
      && match_with_const (compared, IR_ADD, &ahead))
    compared = ir_operand (compared, 0);
  if (!is_signed_order (order.op) || (!is_minimum && other != order.left)
      || !match_with_const (sum, IR_ADD, &added) || !(sum->flags & IR_NSW)
      || ir_bits (sum->type) > 64 || compared != ir_operand (sum, 0)
      || added - ahead != ((order.op == IR_SLT) == is_minimum ? 1 : -1))
    return NULL;
  ir_op op = is_minimum ? IR_SMIN : IR_SMAX;
  ir_int end = ((ir_int)1 << (ir_bits (sum->type) - 1)) - is_minimum;
  if ((added > 0) == is_minimum)
    sum = make_flagged (self, IR_ADD, IR_NSW,
                        make_binary (self, op, ir_operand (sum, 0),
                                     make_const (self, sum, end - added)),
                        ir_operand (sum, 1));
  return make_binary (self, op, sum, other);
}

/* x < y ? 0 : x − y, where BELOW is the comparison that picks ZERO.  */
static ir_node *
select_excess (simplifier *self, comparison below, const ir_node *zero,
               ir_node *difference)
{
  ir_int added;
  ir_node *taken = match_with_const (difference, IR_ADD, &added)
                       ? make_const (self, difference, -added)
                   : difference->op == IR_SUB ? ir_operand (difference, 1)
                                              : NULL;
  if (!ir_is_const (zero, 0) || !taken
      || ir_operand (difference, 0) != below.left
      || !stands_for (taken, below, 1))
    return NULL;
  bool is_signed = is_signed_order (below.op);
  return make_flagged (
      self, IR_SUB, is_signed ? difference->flags & IR_NSW : IR_NUW,
      make_binary (self, is_signed ? IR_SMAX : IR_UMAX, below.left, taken),
      taken);
}

/* x < 0 ? -x : x, where NEGATIVE is the comparison that picks NEGATION.  */
static ir_node *
select_magnitude (simplifier *self, comparison negative, ir_node *negation,
                  ir_node *value)
{
  if (negation->op != IR_SUB || !ir_is_const (ir_operand (negation, 0), 0)
      || ir_operand (negation, 1) != value || negative.left != value
      || !is_signed_order (negative.op)
      || !stands_for (ir_operand (negation, 0), negative, 1))
    return NULL;
  return make_unary (self, IR_ABS, value->type, value);
}

/* lo <= x ? min (x, hi) : lo, and its mirror image, where INSIDE is the
   comparison that picks LIMITED.  */
static ir_node *
select_clamp (simplifier *self, comparison inside, ir_node *limited,
              ir_node *end)
{
  bool from_below = limited->op == IR_SMIN;
  ir_node *value = from_below ? inside.right : inside.left;
  if ((!from_below && limited->op != IR_SMAX) || !is_signed_order (inside.op)
      || !stands_for (end, inside, !from_below))
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *other_end = ir_operand (limited, !i);
      if (ir_operand (limited, i) == value
          && always_holds (self, IR_SLE, from_below ? end : other_end,
                           from_below ? other_end : end))
        return make_binary (self, from_below ? IR_SMAX : IR_SMIN, limited,
                            end);
    }
  return NULL;
}

/* What `ORDER ? CHOSEN : OTHER' comes to, or null.  */
static ir_node *
select_by_order (simplifier *self, comparison order, ir_node *chosen,
                 ir_node *other)
{
  ir_node *found = select_extremum (self, order, chosen, other);
  if (!found)
    found = select_offset_extremum (self, order, chosen, other);
  if (!found)
    found = select_excess (self, order, chosen, other);
  if (!found)
    found = select_magnitude (self, order, chosen, other);
  return found ? found : select_clamp (self, order, chosen, other);
}

static ir_node *
select_by_either_order (simplifier *self, const ir_node *test, ir_node *first,
                        ir_node *second)
{
  ir_node *found
      = select_by_order (self, comparison_of (test, true), first, second);
  return found ? found
               : select_by_order (self, comparison_of (test, false), second,
                                  first);
}

/* x > 255 ? 255 : (unsigned char) x.  */
static ir_node *
select_saturated (simplifier *self, const ir_node *test, ir_node *first,
                  ir_node *second)
{
  ir_node *trunc = first->op == IR_TRUNC ? first : second;
  const ir_node *end = first->op == IR_TRUNC ? second : first;
  if (trunc->op != IR_TRUNC || end->op != IR_CONST
      || ir_operand (trunc, 0)->type != ir_operand (test, 0)->type)
    return NULL;
  ir_node *wide = ir_operand (trunc, 0), *found = NULL;
  for (unsigned is_signed = 0; is_signed < 2 && !found; is_signed++)
    {
      ir_node *limit = make_const (
          self, wide,
          is_signed ? end->imm : (ir_int)ir_unsigned (end->type, end->imm));
      found
          = select_by_either_order (self, test, trunc == first ? wide : limit,
                                    trunc == first ? limit : wide);
    }
  return found ? make_resize (self, IR_SEXT, end->type, found) : NULL;
}

static ir_node *
select_by_comparison (simplifier *self, ir_node *test, ir_node *first,
                      ir_node *second)
{
  comparison holds = comparison_of (test, true);
  if (is_equality (test->op))
    {
      bool same = (first == holds.left && second == holds.right)
                  || (first == holds.right && second == holds.left);
      return !same ? NULL : test->op == IR_EQ ? second : first;
    }
  ir_node *found = select_by_either_order (self, test, first, second);
  return found ? found : select_saturated (self, test, first, second);
}

/* What the `select' NODE gives from ARM, without selects that its own test
   decides.  */
static ir_node *
arm_given_test (ir_node *node, unsigned arm)
{
  ir_node *value = ir_operand (node, 1 + arm);
  if (value->op != IR_SELECT)
    return value;
  premises known;
  premises_from (&known, ir_operand (node, 0), arm == 0);
  decision truth = premises_decide (&known, ir_operand (value, 0));
  return truth == NOT_KNOWN ? value : ir_operand (value, 1 + !truth);
}

ir_node *
simplify_select (simplifier *self, ir_node *node)
{
  ir_node *test = ir_operand (node, 0);
  ir_node *first = arm_given_test (node, 0),
          *second = arm_given_test (node, 1);
  value_range truth = range_here (self, test);
  if (first == second || second->op == IR_UNDEF || truth.lower)
    return first;
  if (first->op == IR_UNDEF || test->op == IR_UNDEF || !truth.upper)
    return second;
  if (negated_test (test))
    return make_select (self, negated_test (test), second, first);
  if (test->op == IR_SPLAT)
    return make_select (self, ir_operand (test, 0), first, second);
  if (first != ir_operand (node, 1) || second != ir_operand (node, 2))
    return make_select (self, test, first, second);
  if (node->type == test->type)
    return select_bools (self, test, first, second);
  if (is_comparison (test) && ir_is_int (node->type))
    return select_by_comparison (self, test, first, second);
  return simplify_lanes (self, node);
}
