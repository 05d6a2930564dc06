/* Rules that expand what a target lacks, one for each family of ops.  Each is
   a rewrite_rule.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_LEGALISE_EXPAND_H
#define DAVIT_CODEGEN_LEGALISE_EXPAND_H

#include "codegen/legalise/rewrite.h"

/* Any op; it calls the others.  */
ir_node *expand_rule (rewriter *, ir_node *);

/* Arithmetic on integers, and their comparisons.  */
ir_node *expand_integer (rewriter *, ir_node *);

/* Arithmetic on floats.  */
ir_node *expand_float (rewriter *, ir_node *);

/* `sitof', `uitof', `ftosi' and `ftoui'.  */
ir_node *expand_conversion (rewriter *, ir_node *);

/* `trunc' of `ftosi', to 32 bits.  */
ir_node *convert_modulo (rewriter *, ir_node *);

/* Any arithmetic or conversion that takes or gives an f16, or its bits.  */
ir_node *expand_half (rewriter *, ir_node *);

/* `gather' and `scatter'.  */
ir_node *expand_indexed (rewriter *, ir_node *);

/* An `atomic' whose op no instruction has.  */
ir_node *expand_atomic (ir_builder *, const ir_node *);

/* Any op that only moves the lanes of a vector of f16.  */
ir_node *move_halves_as_integers (rewriter *, ir_node *);

/* Parts of those rules, for a back end's own.  */

static inline ir_node *
with_number (ir_builder *b, ir_op op, ir_node *left, long double right)
{
  return ir_binary (b, op, left, ir_const_float (b->fn, left->type, right));
}

/* The bits of VALUE that MASK has, as an integer.  */
static inline ir_node *
some_bits (ir_builder *b, ir_node *value, ir_int mask)
{
  return ir_binary_imm (
      b, IR_AND, make_bitcast (b, integer_like (value->type), value), mask);
}

/* `fabs' or `copysign', done on the bits.  */
ir_node *set_sign (ir_builder *, const ir_node *);

/* `round' of VALUE.  */
ir_node *round_by_truncating (ir_builder *, ir_node *value);

/* NODE, which takes or gives an f16, done on floats that CONVERT makes.  */
typedef ir_node *float_converter (ir_builder *, ir_type, ir_node *value);
ir_node *compute_wider_than_half (ir_builder *, const ir_node *node,
                                  float_converter *convert);

#endif
