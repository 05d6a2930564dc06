/* What a GPU can run, and how much.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "target/gpu.h"

#include "abi/device.h"
#include "math/math.h"

static bool
touches_type (const ir_node *node, ir_type type)
{
  VEC_FOR_EACH (operand, node->operands)
    if ((*operand)->type == type)
      return true;
  return node->type == type;
}

static davit_reason
call_obstacle (const ir_node *call)
{
  if (call->flags & IR_LIBM && math_accuracy_of (call) != MATH_MISSING)
    return call->flags & (IR_RELAXED | IR_LIFTED)
                   || math_accuracy_of (call) == MATH_EXACT
               ? 0
               : DAVIT_REASON_GPU_LIBM;
  if (!(call->flags & (IR_MESSAGE | IR_FATAL))
      || call->operands.count > 1 + DAVIT_LOG_ARGUMENTS)
    return DAVIT_REASON_GPU_CALL;
  VEC_FOR_EACH (operand, call->operands)
    if (ir_is_float ((*operand)->type) || (*operand)->type == IR_I128)
      return DAVIT_REASON_GPU_CALL;
  return 0;
}

davit_reason
gpu_obstacle (const ir_node *node)
{
  if (touches_type (node, IR_FLONG))
    return DAVIT_REASON_GPU_TYPE;
  switch (node->op)
    {
    case IR_CALL:
      return call_obstacle (node);
    case IR_ATOMIC:
      return node->type == IR_I128 ? DAVIT_REASON_GPU_TYPE : 0;
    case IR_LOCAL:
      return ir_operand (node, 0)->op == IR_CONST
                     && (ir_uint)ir_operand (node, 0)->imm <= GPU_LOCAL_BYTES
                 ? 0
                 : DAVIT_REASON_GPU_LIMIT;
    case IR_SPECULATIVE_LOAD:
      return ir_is_const (ir_operand (node, 1), true)
                 ? 0
                 : DAVIT_REASON_UNBOUNDED_ACCESS;
    default:
      return 0;
    }
}
