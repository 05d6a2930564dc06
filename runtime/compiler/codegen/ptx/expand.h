/* The rules of ptx_expand, one for each family of ops.  Each is a
   rewrite_rule.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_PTX_EXPAND_H
#define DAVIT_CODEGEN_PTX_EXPAND_H

#include "codegen/ptx/launch.h"

/* An op that takes or gives a vector, and is no `load' or `store'.  */
ir_node *ptx_expand_vector (rewriter *, ir_node *);

/* Arithmetic or a conversion that takes or gives an i128.  */
ir_node *ptx_expand_wide (rewriter *, ir_node *);

/* `load' and `store'.  */
ir_node *ptx_expand_access (rewriter *, ir_node *);

ir_node *ptx_expand_atomic (rewriter *, ir_node *);
ir_node *ptx_expand_exchange (rewriter *, ir_node *);

/* One that is unordered.  EXPECTED is null, except to compare and swap.  */
ir_node *make_atomic (ir_builder *, ir_op, ir_node *pointer, ir_node *value,
                      ir_node *expected);

/* A message, a failed assertion, `set_errno' or `decline'.  */
ir_node *ptx_expand_call (rewriter *, ir_node *);

#endif
