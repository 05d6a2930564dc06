/* Dividing by multiplying.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                     m, s = (worked out from d)
       q = udiv i, d                    =>     for i
                                                 q = lshr (umulh 2 * i, m), s

   The method is Granlund and Montgomery's, "Division by Invariant Integers
   using Multiplication" (1994).  The range of the dividend picks the shortest
   form that is exact.  A signed division divides magnitudes.  Scalars that are
   divided by constants are left to the code generator.  */

#include "scalar/narrow.h"

#include "analysis/fold.h"
#include "analysis/range.h"
#include "analysis/recompute.h"
#include "scalar/opt.h"

typedef struct division
{
  ir_builder here;
  ir_builder ahead; /* Outside the loops that the divisor does not vary in.  */
  ir_node *dividend;
  ir_node *divisor;   /* A scalar.  */
  ir_uint most;       /* The greatest dividend.  */
  bool small_divisor; /* It is at most half of what its type can hold.  */
  unsigned bits;
} division;

/* SCALAR, which is known ahead of the loops, in each lane of the dividend.  */
static ir_node *
spread (division *self, ir_node *scalar)
{
  ir_type type = self->dividend->type;
  if (scalar->op == IR_CONST)
    return ir_const (self->here.fn, type, scalar->imm);
  return ir_is_vector (type) ? IR_EMIT (&self->ahead, IR_SPLAT, type, scalar)
                             : scalar;
}

/* Any dividend, any divisor.  */

/* The least L for which DIVISOR <= 2^L.  */
static ir_node *
ceiling_log2 (ir_builder *b, ir_node *divisor)
{
  ir_node *zeros
      = ir_unary (b, IR_CLZ, ir_binary_imm (b, IR_ADD, divisor, -1));
  return ir_binary (b, IR_SUB,
                    ir_const (b->fn, divisor->type, ir_bits (divisor->type)),
                    zeros);
}

/* The low half of 2^(SHIFT + LOG) / DIVISOR + 1, in double width.  */
static ir_node *
multiplier (division *self, ir_node *divisor, ir_node *log, unsigned shift)
{
  ir_builder *b = &self->ahead;
  ir_type wide = ir_int_type (2 * self->bits);
  ir_node *by = ir_convert (b, IR_ZEXT, wide, divisor);
  ir_node *power = ir_binary (b, IR_SHL, ir_const (b->fn, wide, 1),
                              ir_convert (b, IR_ZEXT, wide, log));
  /* This drops the multiplier's top bit, which would not fit.  */
  if (shift == self->bits)
    power = ir_binary (b, IR_SUB, power, by);
  ir_node *quotient = emit_safe_division (
      b, IR_UDIV, ir_binary_imm (b, IR_SHL, power, shift), by);
  return ir_binary_imm (b, IR_ADD,
                        ir_convert (b, IR_TRUNC, divisor->type, quotient), 1);
}

static ir_node *
divide_by_invariant (division *self)
{
  ir_builder *b = &self->here, *ahead = &self->ahead;
  ir_node *x = self->dividend;
  ir_node *divisor = ir_binary_imm (ahead, IR_UMAX, self->divisor, 1);
  ir_node *log = ceiling_log2 (ahead, divisor);
  if (self->small_divisor && int_bit_length (self->most) < self->bits)
    {
      ir_node *by = multiplier (self, divisor, log, self->bits - 1);
      ir_node *high = ir_binary (b, IR_UMULH, ir_binary (b, IR_ADD, x, x),
                                 spread (self, by));
      return ir_binary (b, IR_LSHR, high, spread (self, log));
    }
  ir_node *by = multiplier (self, divisor, log, self->bits);
  ir_node *first_shift = ir_binary_imm (ahead, IR_UMIN, log, 1);
  ir_node *last_shift = ir_binary (ahead, IR_SUB, log, first_shift);
  ir_node *high = ir_binary (b, IR_UMULH, x, spread (self, by));
  ir_node *rest = ir_binary (b, IR_SUB, x, high);
  rest = ir_binary (b, IR_LSHR, rest, spread (self, first_shift));
  return ir_binary (b, IR_LSHR, ir_binary (b, IR_ADD, high, rest),
                    spread (self, last_shift));
}

/* Constant divisors.  */

/* The multiplier for which x * it >> SHIFT is every quotient, or 0.  */
static ir_uint
exact_multiplier (const division *self, ir_uint divisor, unsigned shift)
{
  ir_uint power = (ir_uint)1 << shift, by = (power + divisor - 1) / divisor;
  return (by * divisor - power) * self->most < power && !(by >> self->bits)
             ? by
             : 0;
}

static ir_node *
divide_by_constant (division *self)
{
  ir_builder *b = &self->here;
  ir_node *x = self->dividend;
  ir_uint divisor = ir_unsigned (self->divisor->type, self->divisor->imm);
  if (int_is_power_of_two ((ir_int)divisor))
    return ir_binary_imm (b, IR_LSHR, x, int_trailing_zeros ((ir_int)divisor));
  /* Only 16-bit lanes get a high half as cheaply as a low one.  */
  for (unsigned shift = 1; shift < self->bits && self->bits != 16; shift++)
    {
      ir_uint by = exact_multiplier (self, divisor, shift);
      if (by && !(by * self->most >> self->bits))
        return ir_binary_imm (b, IR_LSHR,
                              ir_binary_imm (b, IR_MUL, x, (ir_int)by), shift);
    }
  for (unsigned shift = 0; shift < self->bits; shift++)
    {
      ir_uint by = exact_multiplier (self, divisor, self->bits + shift);
      if (by)
        return ir_binary_imm (
            b, IR_LSHR, ir_binary_imm (b, IR_UMULH, x, (ir_int)by), shift);
    }
  return divide_by_invariant (self);
}

/* Signs and remainders.  */

static ir_node *
unsigned_quotient (division *self)
{
  return self->divisor->op == IR_CONST ? divide_by_constant (self)
                                       : divide_by_invariant (self);
}

/* All ones if VALUE is negative.  */
static ir_node *
sign_mask (ir_builder *b, ir_node *value)
{
  return ir_binary_imm (b, IR_ASHR, value, ir_bits (value->type) - 1);
}

static ir_node *
signed_quotient (division *self, value_range dividends)
{
  ir_builder *b = &self->here;
  ir_node *x = self->dividend, *divisor = self->divisor;
  if (divisor->op == IR_CONST && int_is_power_of_two (divisor->imm))
    {
      ir_node *bias
          = ir_binary_imm (b, IR_AND, sign_mask (b, x), divisor->imm - 1);
      return ir_binary_imm (b, IR_ASHR, ir_binary (b, IR_ADD, x, bias),
                            int_trailing_zeros (divisor->imm));
    }
  ir_node *negative = spread (self, sign_mask (&self->ahead, divisor));
  negative = ir_binary (b, IR_XOR, sign_mask (b, x), negative);
  self->dividend = ir_unary (b, IR_ABS, x);
  self->divisor
      = divisor->op == IR_CONST
            ? ir_const (b->fn, divisor->type,
                        divisor->imm < 0 ? -divisor->imm : divisor->imm)
            : ir_unary (&self->ahead, IR_ABS, divisor);
  self->most
      = (ir_uint)(dividends.upper > -dividends.lower ? dividends.upper
                                                     : -dividends.lower);
  self->small_divisor = true;
  ir_node *flipped = ir_binary (b, IR_XOR, unsigned_quotient (self), negative);
  return ir_binary (b, IR_SUB, flipped, negative);
}

/* The scalar that DIVISOR has in every lane, or null.  */
static ir_node *
uniform_divisor (ir_function *fn, ir_node *divisor)
{
  if (divisor->op == IR_CONST)
    return ir_const (fn, ir_element (divisor->type), divisor->imm);
  if (!ir_is_vector (divisor->type))
    return divisor;
  return divisor->op == IR_SPLAT ? ir_operand (divisor, 0) : NULL;
}

/* Whether to multiply instead of NODE, whose DIVISOR is known ahead of LOOP if
   there is one.  A launch waits for its back end to ask.  That has the host
   work out what it can, and is slow to find a multiplier of 64 bits itself. */
static bool
pays (const ir_node *node, const ir_node *divisor, const ir_node *loop,
      const ir_block *scope)
{
  const ir_node *launch = launch_around (node);
  if (!launch)
    return ir_is_vector (node->type) || (loop && divisor->op != IR_CONST);
  return launch == scope->owner
         && (!ir_is_inside (divisor, launch)
             || (loop && ir_bits (node->type) <= 32));
}

/* What replaces the division or remainder NODE, or null.  */
static ir_node *
expand (ir_function *fn, range_analysis *ranges, ir_node *node,
        const ir_block *scope)
{
  ir_node *x = ir_operand (node, 0), *y = ir_operand (node, 1);
  ir_node *divisor = uniform_divisor (fn, y);
  if (!divisor || ir_bits (node->type) > 64 || ir_is_const (divisor, 0))
    return NULL;
  ir_node *loop
      = outermost_loop_after (node, (ir_nodes){ &divisor, 1, 1 }, scope);
  if (!pays (node, divisor, loop, scope))
    return NULL;

  value_range dividends = range_in (ranges, x, node->block);
  division self
      = { .here = ir_before (fn, node),
          .ahead = ir_before (fn, loop ? loop : node),
          .dividend = x,
          .divisor = divisor,
          .most
          = ir_unsigned (x->type, dividends.lower < 0 ? -1 : dividends.upper),
          .small_divisor = range_in (ranges, y, node->block).lower >= 0,
          .bits = ir_bits (node->type) };
  ir_node *quotient = node->op == IR_SDIV || node->op == IR_SREM
                          ? signed_quotient (&self, dividends)
                          : unsigned_quotient (&self);
  if (node->op == IR_SDIV || node->op == IR_UDIV)
    return quotient;
  return ir_binary (&self.here, IR_SUB, x,
                    ir_binary (&self.here, IR_MUL, quotient, y));
}

void
opt_expand_divisions (ir_function *fn, ir_block *scope)
{
  opt_hoist_invariants (fn, scope);
  arena *scratch = arena_new ();
  range_analysis *ranges = range_analysis_in (scratch);
  ir_map replaced = { .arena = scratch };
  ir_nodes divisions = { 0 };
  IR_FOR_EACH_NESTED (node, scope)
    if (is_division (node))
      VEC_PUSH (scratch, divisions, node);

  /* The old nodes stay until the end, as their ranges are the better.  */
  VEC_FOR_EACH (node, divisions)
    {
      ir_node *product = expand (fn, ranges, *node, scope);
      if (product)
        ir_map_put (&replaced, *node, product);
    }
  edit_update_block (&replaced, scope);
  arena_free (scratch);
  opt_simplify (fn, scope);
}
