/* The rules of cpu_select.  They meet vectors that fit a register.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_SELECT_H
#define DAVIT_CODEGEN_CPU_SELECT_H

#include "codegen/legalise/rewrite.h"

/* Where masks are integers, those that MASK was made of.  */
static inline ir_node *
mask_lanes (const ir_node *mask)
{
  return ir_operand (mask, 0);
}

/* An i64 with a bit for each lane of MASK, and zeros above them.  */
ir_node *make_mask_bits (ir_builder *, ir_node *mask);

/* The whole register that VALUE is in, as lanes of ELEMENT.  */
ir_node *make_register (ir_builder *, ir_type element, ir_node *value);

/* The bits of IF_TRUE where MASK has ones, and else those of IF_FALSE.  */
ir_node *make_bit_select (ir_builder *, ir_node *mask, ir_node *if_true,
                          ir_node *if_false);

/* What ADD_DOT makes of SUM's operands, if one is a dot that only SUM uses;
   else null.  */
ir_node *fuse_dot (rewriter *, const ir_node *sum,
                   ir_node *add_dot (rewriter *, ir_node *addend,
                                     const ir_node *dot));

/* Rewrite rules that return null for what they have no instruction for.  */
ir_node *neon_select (rewriter *, ir_node *);
ir_node *x86_select (rewriter *, ir_node *);
ir_node *x86_select_access (rewriter *, ir_node *);
ir_node *x86_select_mask (rewriter *, ir_node *);
ir_node *x86_select_move (rewriter *, ir_node *);

#endif
