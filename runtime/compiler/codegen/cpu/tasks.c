/* Letting each task make its own copies of values that cost nothing.
   SPDX-License-Identifier: GPL-3.0-or-later

     %q = ptradd ptr %p, 4               parallel ... {
     parallel ... {                =>      %q = ptradd ptr %p, 4
       load f32 %q                         load f32 %q

   A value that comes through a task's context is opaque to GCC.  It takes a
   register, where an offset would have been part of an instruction.  */

#include "codegen/cpu/tasks.h"

#include "analysis/edit.h"
#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"
#include "scalar/opt.h"

ir_nodes
task_captures (arena *memory, const ir_node *parallel)
{
  ir_nodes captured = { 0 };
  ir_map seen = { .arena = memory };
  IR_FOR_EACH_NESTED (node, ir_body (parallel))
    VEC_FOR_EACH (operand, node->operands)
      if (ir_block_of (*operand) && !ir_map_get (&seen, *operand)
          && !ir_is_inside (*operand, parallel))
        {
          ir_map_put (&seen, *operand, *operand);
          VEC_PUSH (memory, captured, *operand);
        }
  return captured;
}

static bool
is_free (const ir_node *value)
{
  switch (value->op)
    {
    case IR_PTRADD:
    case IR_ADD:
      return !ir_is_vector (value->type)
             && ir_operand (value, 1)->op == IR_CONST;
    case IR_BUILD:
      return is_constant (value);
    case IR_SPLAT:
    case IR_RECAST:
    case IR_BITCAST:
    case IR_PARAMETER:
      return true;
    default:
      return false;
    }
}

/* Makes USER use copies, which go at START, of what is free.  */
static void
localise (ir_builder *start, ir_map *copies, ir_node *user)
{
  VEC_FOR_EACH (operand, user->operands)
    {
      if (!is_free (*operand) || ir_is_inside (*operand, start->block->owner))
        continue;
      if (!ir_map_get (copies, *operand))
        {
          ir_node *copy = ir_clone (start, *operand, copies);
          localise (start, copies, copy);
          ir_move_before (copy, start->before);
        }
      *operand = ir_mapped (copies, *operand);
    }
}

void
cpu_prepare_tasks (jit_job *job)
{
  IR_FOR_EACH_NESTED (task, job->fn->body)
    if (task->op == IR_PARALLEL)
      {
        ir_builder start = ir_before (job->fn, ir_body (task)->first);
        ir_map copies = { .arena = job->fn->arena };
        IR_FOR_EACH_NESTED (node, ir_body (task))
          localise (&start, &copies, node);
      }
  opt_remove_dead (job->fn, job->fn->body);
}
