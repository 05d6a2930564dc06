/* Hiding a loop's integer constants from GCC.
   SPDX-License-Identifier: GPL-3.0-or-later

                                         %c = machine "" 127
     for ... { and %x, 127 }     =>      for ... { and %x, %c }

   From AVX2 on, GCC makes such a vector by way of a general register, in up to
   three instructions, and does so in each iteration once registers are scarce.
   A value that it cannot make again is spilled, and then costs only a memory
   operand.  */

#include "codegen/cpu/cpu.h"
#include "codegen/cpu/x86/x86.h"

static bool
is_dear_constant (const ir_node *value)
{
  return value->op == IR_CONST && ir_is_vector (value->type)
         && ir_is_int (value->type) && value->imm != 0 && value->imm != -1;
}

/* GCC has better instructions for a shift or a product by a constant.  */
static bool
takes_any_vector (const ir_node *node)
{
  return node->op != IR_SHL && node->op != IR_LSHR && node->op != IR_ASHR
         && node->op != IR_MUL && node->op != IR_EXTRACT
         && ir_ops[node->op].traits & IR_PURE;
}

/* HIDDEN has the copies that stand at AHEAD.  */
static void
hide_in (ir_builder *ahead, ir_map *hidden, const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    {
      for (unsigned arm = node->op == IR_IF && node->flags & IR_RARE;
           arm < 2 && node->blocks[arm]; arm++)
        hide_in (ahead, hidden, node->blocks[arm]);
      VEC_FOR_EACH (operand, node->operands)
        if (is_dear_constant (*operand) && takes_any_vector (node))
          {
            if (!ir_map_get (hidden, *operand))
              ir_map_put (
                  hidden, *operand,
                  x86_code ("=v 0:", IR_EMIT (ahead, IR_MACHINE,
                                              (*operand)->type, *operand)));
            *operand = ir_mapped (hidden, *operand);
          }
    }
}

static bool
has_only_rare_loops (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node) && !(ir_parent (node)->flags & IR_RARE))
      return false;
  return true;
}

void
cpu_hide_constants (jit_job *job)
{
  if (job->target.isa < CPU_AVX2 || !jit_enabled (job, DAVIT_STEP_CONSTANTS))
    return;
  IR_FOR_EACH_NESTED (loop, job->fn->body)
    if (ir_is_loop (loop) && has_only_rare_loops (loop))
      {
        ir_builder ahead = ir_before (job->fn, loop);
        ir_map hidden = { .arena = job->fn->arena };
        hide_in (&ahead, &hidden, ir_body (loop));
      }
}
