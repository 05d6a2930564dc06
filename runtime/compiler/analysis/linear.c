/* Integers and pointers as sums of scaled terms.
   SPDX-License-Identifier: GPL-3.0-or-later

     j = add nsw i, 1
     q = ptradd p, (mul (sext j), 4)           p + 4 * i + 4  */

#include "analysis/linear.h"

#include <string.h>

enum
{
  BUDGET = 32
};

/* What must be kept of the value that is being taken apart.  */
typedef enum reading
{
  LOW_BITS, /* As many as the whole form has.  */
  SIGNED_VALUE,
  UNSIGNED_VALUE
} reading;

typedef struct expansion
{
  linear_form *form;
  unsigned bits, budget;
  bool overflowed;
} expansion;

static int64_t
sum (expansion *self, int64_t a, int64_t b)
{
  self->form->exact &= !__builtin_add_overflow (a, b, &a);
  return a;
}

static int64_t
product (expansion *self, int64_t a, ir_int b)
{
  self->form->exact &= !__builtin_mul_overflow (a, b, &a);
  return a;
}

static uint64_t
term_order (linear_term term)
{
  return (uint64_t)term.value->id << 1 | term.is_unsigned;
}

static void
add_term (expansion *self, linear_term term)
{
  linear_form *form = self->form;
  linear_term *at = form->terms, *end = at + form->count;
  while (at < end && term_order (*at) < term_order (term))
    at++;
  if (at < end && term_order (*at) == term_order (term))
    {
      at->scale = sum (self, at->scale, term.scale);
      if (at->scale == 0)
        memmove (at, at + 1, (form->terms + --form->count - at) * sizeof *at);
    }
  else if (form->count == MAX_LINEAR_TERMS)
    self->overflowed = true;
  else if (term.scale)
    {
      memmove (at + 1, at, (end - at) * sizeof *at);
      *at = term;
      form->count++;
    }
}

/* Whether NODE, an op that can wrap, keeps what HOW asks for.  */
static bool
may_open (expansion *self, const ir_node *node, reading how)
{
  if (how != LOW_BITS)
    return node->flags & (how == SIGNED_VALUE ? IR_NSW : IR_NUW);
  self->form->exact &= (node->flags & IR_NSW) != 0;
  return true;
}

static ir_int
read_constant (const ir_node *constant, reading how)
{
  return how == UNSIGNED_VALUE
             ? (ir_int)ir_unsigned (constant->type, constant->imm)
             : constant->imm;
}

static void expand (expansion *, ir_node *value, reading how, int64_t scale);

static bool
expand_scaled (expansion *self, ir_node *node, reading how, int64_t scale)
{
  const ir_node *by = ir_operand (node, 1);
  bool shifts = node->op == IR_SHL;
  if (by->op != IR_CONST
      || (shifts && (by->imm < 0 || by->imm >= ir_bits (node->type)))
      || !may_open (self, node, how))
    return false;
  ir_int factor = shifts ? (ir_int)1 << by->imm : read_constant (by, how);
  expand (self, ir_operand (node, 0), how, product (self, scale, factor));
  return true;
}

static bool
expand_conversion (expansion *self, ir_node *node, reading how, int64_t scale)
{
  ir_node *from = ir_operand (node, 0);
  if (ir_element (from->type) == IR_BOOL || ir_is_float (from->type)
      || ir_bits (from->type) > 64
      || ir_lanes (from->type) != ir_lanes (node->type)
      || (node->op == IR_TRUNC && !may_open (self, node, how))
      || (node->op == IR_SEXT && how == UNSIGNED_VALUE))
    return false;
  if (node->op == IR_ZEXT)
    how = UNSIGNED_VALUE;
  else if (node->op == IR_SEXT && ir_bits (from->type) < self->bits)
    how = SIGNED_VALUE;
  expand (self, from, how, scale);
  return true;
}

static bool
expand_op (expansion *self, ir_node *node, reading how, int64_t scale)
{
  switch (node->op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD:
      if (!may_open (self, node, how))
        return false;
      expand (self, ir_operand (node, 0), how, scale);
      expand (self, ir_operand (node, 1), how,
              product (self, scale, node->op == IR_SUB ? -1 : 1));
      return true;
    case IR_MUL:
    case IR_SHL:
      return expand_scaled (self, node, how, scale);
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_BITCAST:
      return expand_conversion (self, node, how, scale);
    default:
      return false;
    }
}

static void
expand (expansion *self, ir_node *value, reading how, int64_t scale)
{
  if (value->op == IR_CONST)
    {
      int64_t amount = product (self, scale, read_constant (value, how));
      self->form->constant = sum (self, self->form->constant, amount);
      return;
    }
  if (self->budget)
    {
      self->budget--;
      if (expand_op (self, value, how, scale))
        return;
    }
  add_term (self, (linear_term){ value, how == UNSIGNED_VALUE, scale });
}

static bool
add_value (linear_form *form, ir_node *value, int64_t scale)
{
  expansion self = { form, ir_bits (value->type), BUDGET, false };
  expand (&self, value, LOW_BITS, scale);
  return !self.overflowed;
}

linear_form
linear_form_of (ir_node *value)
{
  linear_form form = { .exact = true };
  if (add_value (&form, value, 1))
    return form;
  return (linear_form){ { { value, false, 1 } }, 1, 0, true };
}

bool
linear_difference (ir_node *left, ir_node *right, linear_form *form)
{
  *form = (linear_form){ .exact = true };
  return add_value (form, left, 1) && add_value (form, right, -1);
}

bool
linear_substitute (linear_form *form, unsigned index, ir_node *value)
{
  expansion self = { form, 64, BUDGET, false };
  linear_term term = form->terms[index];
  add_term (&self, (linear_term){ term.value, term.is_unsigned,
                                  product (&self, term.scale, -1) });
  reading how = term.is_unsigned ? UNSIGNED_VALUE : SIGNED_VALUE;
  expand (&self, value, ir_bits (value->type) == 64 ? LOW_BITS : how,
          term.scale);
  return !self.overflowed;
}

bool
linear_same_terms (const linear_form *a, const linear_form *b)
{
  if (a->count != b->count)
    return false;
  for (unsigned i = 0; i < a->count; i++)
    if (a->terms[i].value != b->terms[i].value
        || a->terms[i].is_unsigned != b->terms[i].is_unsigned
        || a->terms[i].scale != b->terms[i].scale)
      return false;
  return true;
}
