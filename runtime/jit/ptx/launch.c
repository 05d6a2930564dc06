/* What the passes of the PTX back end share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "jit/ptx/launch.h"

#include <limits.h>

#include "opt/narrow.h"
#include "opt/opt.h"

ir_nodes
launches_of (ir_function *fn)
{
  ir_nodes launches = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_LAUNCH)
      VEC_PUSH (fn->arena, launches, node);
  return launches;
}

static bool
is_uniform_in (const ir_node *launch, const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_inside (*operand, launch) || ir_is_vector ((*operand)->type))
      return false;
  return !ir_is_vector (node->type);
}

/* At most how many bytes of parameters LAUNCH needs.  */
static unsigned
captured_bytes (ir_function *fn, const ir_node *launch)
{
  ir_map seen = { .arena = fn->arena };
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    VEC_FOR_EACH (operand, node->operands)
      if (ir_block_of (*operand) && !ir_is_inside (*operand, launch))
        ir_map_put (&seen, *operand, *operand);
  return 8 * seen.count;
}

/* Each node that moves may add a value to the parameter, so this stops while
   there is still room to spare.  */
static void
leave_to_host (ir_function *fn, ir_node *launch)
{
  unsigned bytes = captured_bytes (fn, launch);
  for (ir_node *node = ir_body (launch)->first, *next;
       node && bytes < PTX_PARAMETER_BYTES / 2; node = next)
    {
      next = ir_next_nested (node, ir_body (launch));
      if (is_uniform_in (launch, node) && opt_hoist_before (fn, node, launch))
        bytes += 8;
    }
}

void
ptx_tidy (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    {
      opt_simplify (job->fn, ir_body (*launch));
      opt_hoist_invariants (job->fn, ir_body (*launch));
      leave_to_host (job->fn, *launch);
    }
  if (launches.count)
    opt_share_values (job->fn, job->fn->body);
}

void
ptx_narrow (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    {
      if (jit_enabled (job, "narrow"))
        opt_narrow (job->fn, ir_body (*launch), UINT_MAX);
      if (jit_enabled (job, "divide"))
        opt_expand_divisions (job->fn, ir_body (*launch));
    }
  ptx_tidy (job);
}

void
ptx_rewrite (jit_job *job, rewrite_rule *rule)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    cpu_rewrite_in (job, ir_body (*launch), rule);
}

void
ptx_decline (jit_job *job, davit_reason reason, const ir_node *culprit)
{
  job->outcome = (jit_outcome){ .declined = true,
                                .reason = reason,
                                .reason_location = culprit->location,
                                .lanes = 1 };
}

ir_node *
ptx_checked_service (ir_builder *b, size_t member, unsigned count,
                     ir_node *const *arguments)
{
  ir_node *call = ir_emit (b, IR_SERVICE, IR_I64, count, arguments);
  call->imm = member;
  ir_builder failed
      = in_arm (b, ir_if (b, ir_binary_imm (b, IR_EQ, call, 0)), 0);
  ir_emit (&failed, IR_DECLINE, IR_VOID, 0, NULL)->imm
      = DAVIT_REASON_GPU_FAILED;
  return call;
}

ir_node *
make_instruction (ir_builder *b, const char *opcode, ir_type type,
                  unsigned count, ir_node *const *operands)
{
  ir_node *node = ir_emit (b, type == IR_VOID ? IR_MACHINE_STORE : IR_MACHINE,
                           type, count, operands);
  node->name = opcode;
  return node;
}

ir_node *
make_part (ir_builder *b, ir_node *value, unsigned index)
{
  if (value->type != IR_I128)
    return make_lane (b, value, index);
  if (value->op == IR_CONST)
    return ir_const (b->fn, IR_I64, value->imm >> 64 * index);
  return make_lane (b, make_bitcast (b, ir_vector (IR_I64, 2), value), index);
}
