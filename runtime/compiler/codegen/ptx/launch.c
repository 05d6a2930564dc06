/* What the passes of the PTX back end share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/launch.h"

ir_nodes
launches_of (ir_function *fn)
{
  ir_nodes launches = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_LAUNCH)
      VEC_PUSH (fn->arena, launches, node);
  return launches;
}

ir_node *
service_before (ir_node *launch, size_t member)
{
  ir_node *node = launch;
  while (node && (node->op != IR_SERVICE || node->imm != (ir_int)member))
    node = node->prev;
  return node;
}

void
ptx_rewrite (jit_job *job, rewrite_rule *rule)
{
  ir_nodes launches = launches_of (job->fn);
  if (launches.count)
    rewrite_inside (job, &launches, rule);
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
