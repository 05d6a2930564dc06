/* Checking that each launch can run on a GPU, and doing what may still leave
   work for the simplifier: unrolling the loops that ask for it, and moving
   locals to registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/launch.h"
#include "scalar/opt.h"

static void
check (jit_job *job, ir_node *launch)
{
  /* A GPU cannot flush subnormal doubles.  */
  if (job->signature.flags & DAVIT_SIGNATURE_FLUSH)
    jit_decline (job, DAVIT_REASON_FLOAT_MODE, launch);
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    if (!job->outcome.declined && gpu_obstacle (node))
      jit_decline (job, gpu_obstacle (node), node);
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
