/* Working values out once: on the host, or ahead of a loop.
   SPDX-License-Identifier: GPL-3.0-or-later

     launch ... {                         %m = mul %n, 4
       %m = mul %n, 4             =>      launch ... {
       %k = add %thread, %m                 %k = add %thread, %m

   An instruction takes a value from the parameter at no cost.  */

#include "codegen/ptx/launch.h"
#include "scalar/opt.h"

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
       node && bytes < GPU_PARAMETER_BYTES / 2; node = next)
    {
      next = ir_next_nested (node, ir_body (launch));
      if (is_uniform_in (launch, node) && opt_hoist_before (fn, node, launch))
        bytes += 8;
    }
}

void
ptx_hoist (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    {
      opt_hoist_invariants (job->fn, ir_body (*launch));
      leave_to_host (job->fn, *launch);
    }
  if (launches.count)
    opt_share_values (job->fn, job->fn->body);
}

void
ptx_tidy (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    opt_simplify (job->fn, ir_body (*launch));
  ptx_hoist (job);
}
