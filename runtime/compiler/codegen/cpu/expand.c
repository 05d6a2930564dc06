/* Expanding the ops that a CPU lacks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/legalise/expand.h"
#include "codegen/cpu/cpu.h"
#include "codegen/cpu/x86/x86.h"

static ir_node *
expand_for_cpu (rewriter *r, ir_node *node)
{
  ir_node *expanded = expand_rule (r, node);
  if (!expanded && node->op == IR_TRUNC && ir_is_int (node->type)
      && cpu_is_x86 (r->target))
    return x86_narrow_sum (r, node);
  return expanded;
}

void
cpu_move_halves (jit_job *job)
{
  rewrite_function (job, move_halves_as_integers);
}

void
cpu_expand (jit_job *job)
{
  rewrite_function (job, expand_for_cpu);
}
