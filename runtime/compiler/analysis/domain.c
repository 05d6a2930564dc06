/* What the loops and branches around a block say about its integers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/domain.h"

static const domain *
with (algebra *al, const domain *known, const poly *nonnegative)
{
  if (!nonnegative || poly_is_constant (nonnegative, NULL))
    return known;
  domain *longer = ARENA_NEW (al->fn->arena, domain);
  *longer = (domain){ nonnegative, known };
  return longer;
}

/* A term of P that is just a minimum or maximum, and such that P ≥ 0 holds
   with either of its operands in its place.  A minimum comes first, since an
   upper bound may be made from the lower.  */
static const poly_term *
splittable_term (algebra *al, const poly *p)
{
  const poly_term *found = NULL;
  POLY_FOR_EACH (term, p)
  if (term->degree == 1
      && (!found || (found->coefficient < 0 && term->coefficient > 0)))
    {
      ir_node *atom = term->atoms[0];
      bool is_minimum = atom->op == IR_SMIN || atom->op == IR_UMIN;
      bool is_maximum = atom->op == IR_SMAX || atom->op == IR_UMAX;
      if (!(term->coefficient > 0 ? is_minimum : is_maximum))
        continue;
      if (atom->op == IR_SMIN || atom->op == IR_SMAX
          || (range_of (al->ranges, ir_operand (atom, 0)).lower >= 0
              && range_of (al->ranges, ir_operand (atom, 1)).lower >= 0))
        found = term;
    }
  return found;
}

/* P with operand number INDEX in the place of that minimum or maximum.  */
static const poly *
with_operand (algebra *al, const poly *p, const poly_term *term,
              unsigned index)
{
  const poly *part = poly_of (al, ir_operand (term->atoms[0], index));
  return poly_add (al, poly_subtract (al, p, poly_from_term (al, term)),
                   poly_scale (al, part, term->coefficient));
}

/* Adds P ≥ 0.  `i < min (a, b)' also gives i < a and i < b.  */
static const domain *
with_parts (algebra *al, const domain *known, const poly *p, unsigned depth)
{
  known = with (al, known, p);
  const poly_term *term = p && depth < 3 ? splittable_term (al, p) : NULL;
  for (unsigned i = 0; term && i < 2; i++)
    known = with_parts (al, known, with_operand (al, p, term, i), depth + 1);
  return known;
}

static ir_int
greatest_within (algebra *al, const poly *p, unsigned depth)
{
  ir_int most = poly_range (al, p).upper;
  const poly_term *term = p && depth < 3 ? splittable_term (al, p) : NULL;
  for (unsigned i = 0; term && i < 2; i++)
    {
      ir_int bound
          = greatest_within (al, with_operand (al, p, term, i), depth + 1);
      most = bound < most ? bound : most;
    }
  return most;
}

ir_int
greatest_value (algebra *al, const poly *p)
{
  return greatest_within (al, p, 0);
}

/* Adds LOW + GAP ≤ HIGH.  */
static const domain *
with_order (algebra *al, const domain *known, ir_node *low, int gap,
            ir_node *high)
{
  const poly *room = poly_subtract (al, poly_of (al, high), poly_of (al, low));
  return with_parts (al, known, poly_shift (al, room, -gap), 0);
}

static bool
is_known (algebra *al, const domain *known, const poly *p)
{
  for (; known; known = known->next)
    if (poly_equal (known->nonnegative, p))
      return true;
  return poly_range (al, p).lower >= 0;
}

/* A ≠ B helps where one of them is the other's bound.  */
static const domain *
with_difference (algebra *al, const domain *known, ir_node *a, ir_node *b)
{
  const poly *difference
      = poly_subtract (al, poly_of (al, a), poly_of (al, b));
  if (is_known (al, known, difference))
    return with_order (al, known, b, 1, a);
  if (is_known (al, known, poly_scale (al, difference, -1)))
    return with_order (al, known, a, 1, b);
  return known;
}

static const domain *
with_comparison (algebra *al, const domain *known, ir_node *test, bool truth)
{
  ir_node *low = ir_operand (test, !truth), *high = ir_operand (test, truth);
  if (!ir_is_int (low->type) || ir_bits (low->type) > 64)
    return known;
  if (test->op == IR_EQ || test->op == IR_NE)
    return (test->op == IR_EQ) == truth
               ? with_order (al, with_order (al, known, low, 0, high), high, 0,
                             low)
               : with_difference (al, known, low, high);

  bool strict = (test->op == IR_SLT || test->op == IR_ULT) == truth;
  if (test->op == IR_ULT || test->op == IR_ULE)
    {
      if (!is_known (al, known, poly_of (al, high)))
        return known;
      known = with (al, known, poly_of (al, low));
    }
  return with_order (al, known, low, strict, high);
}

const domain *
domain_assuming (algebra *al, const domain *known, ir_node *condition,
                 bool truth)
{
  if (condition->op == IR_XOR && ir_is_const (ir_operand (condition, 1), 1))
    return domain_assuming (al, known, ir_operand (condition, 0), !truth);
  if (condition->op == (truth ? IR_AND : IR_OR))
    {
      VEC_FOR_EACH (part, condition->operands)
        known = domain_assuming (al, known, *part, truth);
      return known;
    }
  if (ir_ops[condition->op].shape == IR_SHAPE_INT_COMPARE)
    return with_comparison (al, known, condition, truth);
  return known;
}

const domain *
domain_within (algebra *al, const domain *known, const ir_node *loop)
{
  known = with_order (al, known, ir_lower (loop), 0, ir_counter (loop));
  return with_order (al, known, ir_counter (loop), 1, ir_upper (loop));
}

const domain *
domain_of (algebra *al, const ir_block *block)
{
  const ir_node *owner = block->owner;
  if (!owner)
    return NULL;
  const domain *known = domain_of (al, owner->block);
  if (owner->op == IR_FOR)
    return domain_within (al, known, owner);
  if (owner->op == IR_IF)
    return domain_assuming (al, known, ir_operand (owner, 0),
                            block == owner->blocks[0]);
  return known;
}

const poly *
trip_count (algebra *al, const ir_node *loop)
{
  return poly_subtract (al, poly_of (al, ir_upper (loop)),
                        poly_of (al, ir_lower (loop)));
}

ir_node *
emit_trip_count (ir_builder *b, const ir_node *loop)
{
  ir_node *end = ir_binary (b, IR_SMAX, ir_upper (loop), ir_lower (loop));
  return ir_binary (b, IR_SUB, end, ir_lower (loop));
}

ir_node *
ceiling_quotient (ir_builder *b, ir_node *dividend, ir_node *divisor)
{
  ir_node *padded
      = ir_binary (b, IR_ADD, dividend, ir_binary_imm (b, IR_SUB, divisor, 1));
  return ir_binary (b, IR_UDIV, padded, divisor);
}

ir_node *
known_within (ir_builder *b, ir_node *value, ir_int lower, ir_int upper)
{
  return IR_EMIT (b, IR_ASSUME, IR_I64, value, ir_const (b->fn, IR_I64, lower),
                  ir_const (b->fn, IR_I64, upper));
}
