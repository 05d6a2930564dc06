/* Questions about accesses that have their device addresses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/access.h"

#include "loop/analysis/stride.h"

bool
has_step (nest *n, const memory_access *a, const ir_node *loop, int64_t *bytes)
{
  return poly_is_constant (stride_in (n, a, loop), bytes);
}

/* TERM without its atoms from inside SCOPE, but for the powers of two that are
   known to divide them.  */
static poly_term
steady_factor (nest *n, const poly_term *term, unsigned bytes,
               const ir_node *scope)
{
  poly_term factor = { term->coefficient % bytes, 0, { 0 } };
  for (unsigned i = 0; i < term->degree; i++)
    if (!ir_is_inside (term->atoms[i], scope))
      factor.atoms[factor.degree++] = term->atoms[i];
    else
      for (unsigned zeros
           = range_of (n->algebra.ranges, term->atoms[i]).zero_bits;
           zeros && factor.coefficient; zeros--)
        factor.coefficient = 2 * factor.coefficient % bytes;
  return factor;
}

bool
may_be_aligned (nest *n, const poly *offset, unsigned bytes,
                const ir_node *scope)
{
  POLY_FOR_EACH (term, offset)
  {
    poly_term factor = steady_factor (n, term, bytes, scope);
    if (factor.coefficient && !factor.degree)
      return false;
  }
  return true;
}

ir_node *
emit_is_aligned (nest *n, ir_builder *b, ir_node *base, const poly *offset,
                 unsigned bytes, const ir_node *scope)
{
  ir_node *start = ir_is_inside (base, scope) || base->op == IR_LOCAL
                       ? ir_i64 (b, 0)
                       : ir_convert (b, IR_BITCAST, IR_I64, base);
  ir_node *steps = ir_i64 (b, 0);
  POLY_FOR_EACH (term, offset)
  {
    poly_term factor = steady_factor (n, term, bytes, scope);
    if (!factor.coefficient)
      continue;
    ir_node *value
        = poly_emit (b, poly_from_term (&n->algebra, &factor), NULL);
    if (poly_term_varies (term, scope))
      steps = ir_binary (b, IR_OR, steps, value);
    else
      start = ir_binary (b, IR_ADD, start, value);
  }
  ir_node *bits = ir_binary (b, IR_OR, start, steps);
  return ir_binary_imm (b, IR_EQ, ir_binary_imm (b, IR_AND, bits, bytes - 1),
                        0);
}
