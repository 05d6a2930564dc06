/* Integer values as polynomials.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/poly.h"

#include <stdlib.h>
#include <string.h>

enum
{
  MAX_TERMS = 48
};

/* Leaves room to add a few coefficients without a check.  */
static const ir_int max_coefficient = (ir_int)1 << 56;
static const ir_int range_limit = (ir_int)1 << 100;

void
algebra_reset (algebra *al, ir_function *fn)
{
  *al = (algebra){ fn, range_analysis_new (fn), .polys.arena = fn->arena,
                   .polys_modulo.arena = fn->arena };
}

int64_t
greatest_common_divisor (int64_t a, int64_t b)
{
  return b ? greatest_common_divisor (b, a % b) : llabs (a);
}

/* Arithmetic.  */

static poly *
poly_new (algebra *al, unsigned room)
{
  return arena_alloc (al->fn->arena,
                      sizeof (poly) + room * sizeof (poly_term));
}

int
poly_term_compare (const poly_term *a, const poly_term *b)
{
  if (a->degree != b->degree)
    return a->degree > b->degree ? -1 : 1;
  for (unsigned i = 0; i < a->degree; i++)
    if (a->atoms[i] != b->atoms[i])
      return a->atoms[i]->id < b->atoms[i]->id ? -1 : 1;
  return 0;
}

/* Appends TERM's atoms with COEFFICIENT.  False if P gets too large.  */
static bool
append (poly *p, const poly_term *term, ir_int coefficient)
{
  if (coefficient == 0)
    return true;
  p->terms[p->count] = *term;
  p->terms[p->count++].coefficient = (int64_t)coefficient;
  return p->count <= MAX_TERMS && coefficient <= max_coefficient
         && coefficient >= -max_coefficient;
}

const poly *
poly_from_term (algebra *al, const poly_term *term)
{
  poly *p = poly_new (al, 1);
  return append (p, term, term->coefficient) ? p : NULL;
}

const poly *
poly_constant (algebra *al, int64_t value)
{
  return poly_from_term (al, &(poly_term){ .coefficient = value });
}

const poly *
poly_atom (algebra *al, ir_node *atom)
{
  return poly_from_term (al, &(poly_term){ 1, 1, { atom } });
}

const poly *
poly_add (algebra *al, const poly *a, const poly *b)
{
  if (!a || !b)
    return NULL;
  poly *sum = poly_new (al, a->count + b->count);
  unsigned i = 0, j = 0;
  while (i < a->count || j < b->count)
    {
      int order = i == a->count ? 1
                  : j == b->count
                      ? -1
                      : poly_term_compare (&a->terms[i], &b->terms[j]);
      const poly_term *term = order <= 0 ? &a->terms[i] : &b->terms[j];
      ir_int coefficient = order <= 0 ? a->terms[i++].coefficient : 0;
      coefficient += order >= 0 ? b->terms[j++].coefficient : 0;
      if (!append (sum, term, coefficient))
        return NULL;
    }
  return sum;
}

/* Multiplying by one term keeps the order.  */
static const poly *
multiply_by_term (algebra *al, const poly *p, const poly_term *factor)
{
  poly *product = poly_new (al, p->count);
  POLY_FOR_EACH (term, p)
  {
    poly_term merged = { .degree = term->degree + factor->degree };
    if (merged.degree > POLY_MAX_DEGREE)
      return NULL;
    for (unsigned i = 0, j = 0; i + j < merged.degree;)
      if (j == factor->degree
          || (i < term->degree && term->atoms[i]->id < factor->atoms[j]->id))
        merged.atoms[i + j] = term->atoms[i], i++;
      else
        merged.atoms[i + j] = factor->atoms[j], j++;
    if (!append (product, &merged,
                 (ir_int)term->coefficient * factor->coefficient))
      return NULL;
  }
  return product;
}

const poly *
poly_multiply (algebra *al, const poly *a, const poly *b)
{
  if (!a || !b)
    return NULL;
  const poly *product = poly_constant (al, 0);
  POLY_FOR_EACH (term, b)
  product = poly_add (al, product, multiply_by_term (al, a, term));
  return product;
}

const poly *
poly_scale (algebra *al, const poly *p, int64_t factor)
{
  return p ? multiply_by_term (al, p, &(poly_term){ .coefficient = factor })
           : NULL;
}

const poly *
poly_divide (algebra *al, const poly *p, int64_t divisor)
{
  if (!p)
    return NULL;
  poly *quotient = poly_new (al, p->count);
  POLY_FOR_EACH (term, p)
  if (term->coefficient % divisor)
    return NULL;
  else
    append (quotient, term, term->coefficient / divisor);
  return quotient;
}

const poly *
poly_subtract (algebra *al, const poly *a, const poly *b)
{
  return poly_add (al, a, poly_scale (al, b, -1));
}

const poly *
poly_shift (algebra *al, const poly *p, int64_t addend)
{
  return poly_add (al, p, poly_constant (al, addend));
}

bool
poly_term_divide (const poly_term *dividend, const poly_term *divisor,
                  poly_term *quotient)
{
  *quotient = (poly_term){ .coefficient = dividend->coefficient };
  unsigned matched = 0;
  for (unsigned i = 0; i < dividend->degree; i++)
    if (matched < divisor->degree
        && dividend->atoms[i] == divisor->atoms[matched])
      matched++;
    else
      quotient->atoms[quotient->degree++] = dividend->atoms[i];
  return matched == divisor->degree;
}

const poly *
poly_factor (algebra *al, const poly *p, const ir_node *atom,
             const poly **rest)
{
  poly *with = poly_new (al, p->count), *without = poly_new (al, p->count);
  const poly_term divisor = { 1, 1, { (ir_node *)atom } };
  POLY_FOR_EACH (term, p)
  {
    poly_term quotient;
    if (poly_term_divide (term, &divisor, &quotient))
      append (with, &quotient, term->coefficient);
    else
      append (without, term, term->coefficient);
  }
  if (rest)
    *rest = without;
  return with;
}

/* Questions.  */

bool
poly_term_varies (const poly_term *term, const ir_node *control)
{
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_is_inside (term->atoms[i], control))
      return true;
  return false;
}

bool
poly_varies (const poly *p, const ir_node *control)
{
  POLY_FOR_EACH (term, p)
  if (poly_term_varies (term, control))
    return true;
  return false;
}

bool
poly_has_atom_in (const poly *p, const ir_map *set)
{
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_map_get (set, term->atoms[i]))
      return true;
  return false;
}

bool
poly_equal (const poly *a, const poly *b)
{
  if (!a || !b || a->count != b->count)
    return false;
  for (unsigned i = 0; i < a->count; i++)
    if (a->terms[i].coefficient != b->terms[i].coefficient
        || poly_term_compare (&a->terms[i], &b->terms[i]) != 0)
      return false;
  return true;
}

int64_t
poly_constant_term (const poly *p)
{
  bool has_one = p->count && p->terms[p->count - 1].degree == 0;
  return has_one ? p->terms[p->count - 1].coefficient : 0;
}

bool
poly_is_constant (const poly *p, int64_t *value)
{
  if (!p || (p->count && p->terms[0].degree))
    return false;
  if (value)
    *value = poly_constant_term (p);
  return true;
}

static ir_int
saturating_product (ir_int a, ir_int b)
{
  ir_int product;
  if (__builtin_mul_overflow (a, b, &product) || product > range_limit
      || product < -range_limit)
    return (a < 0) == (b < 0) ? range_limit : -range_limit;
  return product;
}

static value_range
range_product (value_range a, value_range b)
{
  ir_int corners[] = { saturating_product (a.lower, b.lower),
                       saturating_product (a.lower, b.upper),
                       saturating_product (a.upper, b.lower),
                       saturating_product (a.upper, b.upper) };
  value_range product = { corners[0], corners[0], 0 };
  for (unsigned i = 1; i < 4; i++)
    {
      product.lower = corners[i] < product.lower ? corners[i] : product.lower;
      product.upper = corners[i] > product.upper ? corners[i] : product.upper;
    }
  return product;
}

value_range
poly_range (algebra *al, const poly *p)
{
  value_range sum = { 0, 0, 0 };
  bool no_lower = !p, no_upper = !p;
  for (unsigned t = 0; p && t < p->count; t++)
    {
      const poly_term *term = &p->terms[t];
      value_range range = { term->coefficient, term->coefficient, 0 };
      for (unsigned i = 0; i < term->degree; i++)
        range = range_product (range, range_of (al->ranges, term->atoms[i]));
      no_lower |= range.lower == -range_limit;
      no_upper |= range.upper == range_limit;
      sum.lower += range.lower;
      sum.upper += range.upper;
    }
  return (value_range){ no_lower ? -range_limit : sum.lower,
                        no_upper ? range_limit : sum.upper, 0 };
}

/* From values.  */

bool
is_ring_op (const ir_node *node)
{
  return node->op == IR_ADD || node->op == IR_SUB || node->op == IR_MUL
         || (node->op == IR_SHL && ir_operand (node, 1)->op == IR_CONST);
}

typedef const poly *reader (algebra *, ir_node *);

/* NODE as if it could not wrap, with its operands read by READ.  Null if it
   is no sum or product.  */
static const poly *
expand (algebra *al, ir_node *node, reader *read)
{
  if (!is_ring_op (node))
    return NULL;
  const poly *left = read (al, ir_operand (node, 0));
  ir_node *right = ir_operand (node, 1);
  if (node->op == IR_ADD)
    return poly_add (al, left, read (al, right));
  if (node->op == IR_SUB)
    return poly_subtract (al, left, read (al, right));
  if (node->op == IR_MUL)
    return poly_multiply (al, left, read (al, right));
  if (right->imm < 0 || right->imm >= ir_bits (node->type) - 1)
    return NULL;
  return poly_scale (al, left, INT64_C (1) << right->imm);
}

static const poly *
unless_it_wraps (algebra *al, const ir_node *node, const poly *p)
{
  if (node->flags & IR_NSW)
    return p;
  value_range range = poly_range (al, p);
  bool fits = ir_wrap (node->type, range.lower) == range.lower
              && ir_wrap (node->type, range.upper) == range.upper;
  return fits ? p : NULL;
}

/* Whether `or' adds a constant to bits that are known to be zero.  */
static bool
is_disguised_sum (algebra *al, const ir_node *node)
{
  const ir_node *right = ir_operand (node, 1);
  unsigned zeros = range_of (al->ranges, ir_operand (node, 0)).zero_bits;
  return right->op == IR_CONST && right->imm >= 0 && zeros < 56
         && right->imm >> zeros == 0;
}

/* The quotient by a constant that divides all of the dividend but a part of
   its constant term, as in (2·i + 1) >> 1.  */
static const poly *
whole_quotient (algebra *al, const ir_node *node)
{
  const ir_node *by = ir_operand (node, 1);
  bool shifts = node->op == IR_ASHR || node->op == IR_LSHR;
  if (by->op != IR_CONST || by->imm < 1
      || by->imm >= (shifts ? ir_bits (node->type) - 1 : INT32_MAX))
    return NULL;
  int64_t divisor = shifts ? INT64_C (1) << by->imm : (int64_t)by->imm;
  const poly *dividend = poly_of (al, ir_operand (node, 0));
  int64_t rest = (poly_constant_term (dividend) % divisor + divisor) % divisor;
  bool rounds_down = node->op == IR_ASHR || (node->op == IR_SDIV && !rest)
                     || range_of (al->ranges, ir_operand (node, 0)).lower >= 0;
  return rounds_down
             ? poly_divide (al, poly_shift (al, dividend, -rest), divisor)
             : NULL;
}

static const poly *
look_into (algebra *al, ir_node *node)
{
  if (!ir_is_int (node->type) || ir_bits (node->type) > 64
      || ir_is_vector (node->type))
    return NULL;
  if (node->op == IR_CONST)
    return poly_constant (al, (int64_t)node->imm);
  if (!node->operands.count || !ir_is_int (ir_operand (node, 0)->type)
      || ir_bits (ir_operand (node, 0)->type) > 64)
    return NULL;

  ir_node *first = ir_operand (node, 0);
  switch (node->op)
    {
    case IR_SDIV:
    case IR_UDIV:
    case IR_ASHR:
    case IR_LSHR:
      return whole_quotient (al, node);
    case IR_SEXT:
      return poly_of (al, first);
    case IR_ZEXT:
      return range_of (al->ranges, first).lower >= 0 ? poly_of (al, first)
                                                     : NULL;
    case IR_TRUNC:
      return unless_it_wraps (al, node, poly_of (al, first));
    case IR_ASSUME:
      /* On an atom it is worth keeping, for its range.  */
      return ir_counted_loop (first) ? poly_of (al, first)
                                     : look_into (al, first);
    case IR_OR:
      return is_disguised_sum (al, node) ? poly_shift (
                 al, poly_of (al, first), (int64_t)ir_operand (node, 1)->imm)
                                         : NULL;
    case IR_XOR:
      return ir_is_const (ir_operand (node, 1), -1) ? poly_shift (
                 al, poly_scale (al, poly_of (al, first), -1), -1)
                                                    : NULL;
    default:
      return unless_it_wraps (al, node, expand (al, node, poly_of));
    }
}

const poly *
poly_of (algebra *al, ir_node *value)
{
  const poly *p = ir_map_get (&al->polys, value);
  if (p)
    return p;
  p = look_into (al, value);
  if (!p)
    p = poly_atom (al, value);
  ir_map_put (&al->polys, value, (void *)p);
  return p;
}

/* The i64 VALUE modulo 2^64, which is all that an address needs.  */
static const poly *
poly_modulo (algebra *al, ir_node *value)
{
  const poly *p = ir_map_get (&al->polys_modulo, value);
  if (p)
    return p;
  p = poly_of (al, value);
  bool hides_a_sum = false;
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    hides_a_sum
        |= term->atoms[i]->type == IR_I64 && is_ring_op (term->atoms[i]);
  const poly *expanded = hides_a_sum ? expand (al, value, poly_modulo) : NULL;
  if (expanded)
    ir_map_put (&al->polys_modulo, value, (void *)expanded);
  return expanded ? expanded : p;
}

ir_node *
poly_of_address (algebra *al, ir_node *pointer, const poly **offset)
{
  *offset = poly_constant (al, 0);
  while (pointer->op == IR_PTRADD)
    {
      const poly *sum
          = poly_add (al, *offset, poly_modulo (al, ir_operand (pointer, 1)));
      if (!sum)
        break;
      *offset = sum;
      pointer = ir_operand (pointer, 0);
    }
  return pointer;
}

/* To values.  */

typedef struct factor_list
{
  ir_node *values[POLY_MAX_DEGREE];
  unsigned count, depth;
  int64_t coefficient;
} factor_list;

/* TERM's renamed atoms, the outermost first.  */
static factor_list
factors_of (const poly_term *term, const ir_map *map)
{
  factor_list list = { .coefficient = term->coefficient };
  for (; list.count < term->degree; list.count++)
    {
      ir_node *atom = term->atoms[list.count];
      atom = map ? ir_mapped (map, atom) : atom;
      unsigned depth = ir_loop_depth (atom), at = list.count;
      for (; at > 0 && ir_loop_depth (list.values[at - 1]) > depth; at--)
        list.values[at] = list.values[at - 1];
      list.values[at] = atom;
      list.depth = depth > list.depth ? depth : list.depth;
    }
  return list;
}

static ir_node *
emit_product (ir_builder *b, const factor_list *list)
{
  ir_node *product = NULL;
  for (unsigned i = 0; i < list->count; i++)
    {
      ir_node *factor = ir_resize (b, IR_SEXT, IR_I64, list->values[i]);
      if (product)
        product = ir_binary (b, IR_MUL, product, factor);
      else if (list->coefficient != 1)
        product = ir_binary_imm (b, IR_MUL, factor, list->coefficient);
      else
        product = factor;
    }
  return product;
}

/* Outer values are combined first, so that they can be hoisted, and the
   constant last, so that it can be a displacement.  */
ir_node *
poly_emit (ir_builder *b, const poly *p, const ir_map *map)
{
  factor_list lists[MAX_TERMS];
  unsigned count = 0;
  POLY_FOR_EACH (term, p)
  if (term->degree)
    {
      factor_list list = factors_of (term, map);
      unsigned at = count++;
      for (; at > 0 && lists[at - 1].depth > list.depth; at--)
        lists[at] = lists[at - 1];
      lists[at] = list;
    }

  int64_t constant = poly_constant_term (p);
  if (count == 0)
    return ir_i64 (b, constant);
  ir_node *sum = emit_product (b, &lists[0]);
  for (unsigned i = 1; i < count; i++)
    sum = ir_binary (b, IR_ADD, sum, emit_product (b, &lists[i]));
  return constant ? ir_binary_imm (b, IR_ADD, sum, constant) : sum;
}
