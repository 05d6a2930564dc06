/* Checking that each launch can run on a GPU, and doing what may still leave
   work for the simplifier: unrolling the loops that ask for it, and moving
   locals to registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/launch.h"
#include "math/math.h"
#include "scalar/opt.h"

static bool
touches_type (const ir_node *node, ir_type type)
{
  VEC_FOR_EACH (operand, node->operands)
    if ((*operand)->type == type)
      return true;
  return node->type == type;
}

static davit_reason
call_obstacle (const ir_function *fn, const ir_node *call)
{
  if (call->flags & IR_LIBM && math_accuracy_of (call) != MATH_MISSING)
    return fn->relaxed || math_accuracy_of (call) == MATH_EXACT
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
ptx_obstacle (const ir_function *fn, const ir_node *node)
{
  if (touches_type (node, IR_FLONG))
    return DAVIT_REASON_GPU_TYPE;
  switch (node->op)
    {
    case IR_CALL:
      return call_obstacle (fn, node);
    case IR_ATOMIC:
      return node->type == IR_I128 ? DAVIT_REASON_GPU_TYPE : 0;
    case IR_LOCAL:
      return ir_operand (node, 0)->op == IR_CONST
                     && (ir_uint)ir_operand (node, 0)->imm <= PTX_LOCAL_BYTES
                 ? 0
                 : DAVIT_REASON_GPU_LIMIT;
    case IR_PEEK:
      return ir_is_const (ir_operand (node, 1), true)
                 ? 0
                 : DAVIT_REASON_UNBOUNDED_ACCESS;
    default:
      return 0;
    }
}

static void
check (jit_job *job, ir_node *launch)
{
  /* A GPU cannot flush subnormal doubles.  */
  if (job->signature.flags & DAVIT_SIGNATURE_FLUSH)
    ptx_decline (job, DAVIT_REASON_FLOAT_MODE, launch);
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    if (!job->outcome.declined && ptx_obstacle (job->fn, node))
      ptx_decline (job, ptx_obstacle (job->fn, node), node);
}

static bool
can_unroll (const ir_node *node)
{
  return node->op == IR_FOR && node->flags & IR_UNROLLED
         && ir_lower (node)->op == IR_CONST && ir_upper (node)->op == IR_CONST
         && ir_is_const (ir_go_on (node), true);
}

/* Returns whether it found any loop to unroll.  */
static bool
unroll_marked (ir_function *fn, ir_block *block)
{
  bool changed = false;
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        changed |= unroll_marked (fn, node->blocks[i]);
      if (can_unroll (node))
        {
          opt_unroll_loop (fn, node);
          changed = true;
        }
    }
  return changed;
}

static void
prepare (ir_function *fn, ir_block *body)
{
  while (unroll_marked (fn, body))
    opt_simplify (fn, body);
  opt_promote_locals (fn, body);
}

void
ptx_prepare (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    prepare (job->fn, ir_body (*launch));
  ptx_hoist (job);
  VEC_FOR_EACH (launch, launches)
    check (job, *launch);
}
