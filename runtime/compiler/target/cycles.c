/* What scalar ops cost on a CPU.  The unit is about a cycle.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "target/cycles.h"

#include "analysis/edit.h"

double
scalar_cycles (const ir_node *node)
{
  if (node->op == IR_CALL)
    return call_cycles;
  if (node->op == IR_FDIV || node->op == IR_SQRT)
    return node->type == IR_F32 ? 4 : 6;
  if (is_division (node))
    return ir_operand (node, 1)->op == IR_CONST ? 2 : 6;
  if (node->op == IR_IF)
    return branch_cycles;
  if (node->op == IR_YIELD || node->op == IR_ASSUME || node->op == IR_SEXT
      || node->op == IR_ZEXT || node->op == IR_TRUNC)
    return 0;
  return node->op == IR_STORE       ? 1
         : ir_is_float (node->type) ? 0.5
                                    : simple_op_cycles;
}

double
scalar_latency (const ir_node *node)
{
  if (node->op == IR_FDIV || node->op == IR_SQRT || is_division (node))
    return 14;
  if (node->op == IR_CALL)
    return call_cycles;
  return ir_is_float (node->type) || node->op == IR_MUL ? 3.5 : 1;
}
