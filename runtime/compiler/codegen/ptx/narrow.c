/* Making integer arithmetic cheap, once addresses no longer need its shape:
   it moves to 32 bits, division becomes multiplication, and a guarded access
   is left alone in its branch.
   SPDX-License-Identifier: GPL-3.0-or-later

     if %inside {                         %at = ptradd %p, %offset
       %at = ptradd %p, %offset    =>     if %inside {
       %x = load %at                        %x = load %at

   ptxas then puts a predicate on the access, and neighbours share the work on
   their addresses.  */

#include <limits.h>

#include "codegen/ptx/launch.h"
#include "scalar/narrow.h"

static bool
is_address_work (const ir_node *node)
{
  return ir_can_speculate (node) && !is_division (node)
         && (node->type == IR_PTR || node->type == IR_I32
             || node->type == IR_I64);
}

/* The access that ARM starts with, but for the work on its address, if it has
   no other.  */
static const ir_node *
lone_access (const ir_block *arm)
{
  const ir_node *first = arm->first;
  while (is_address_work (first))
    first = first->next;
  for (const ir_node *node = first->next; node && node->next;
       node = node->next)
    if (!(ir_traits (node) & IR_PURE))
      return NULL;
  return ir_is_load_or_store (first) ? first : NULL;
}

static void
lift_addresses (ir_block *body)
{
  IR_FOR_EACH_NESTED (node, body)
    {
      const ir_node *access
          = node->op == IR_IF ? lone_access (node->blocks[0]) : NULL;
      while (access && access->prev)
        ir_move_before (access->block->first, node);
    }
}

void
ptx_narrow (jit_job *job)
{
  ir_nodes launches = launches_of (job->fn);
  VEC_FOR_EACH (launch, launches)
    {
      if (jit_enabled (job, DAVIT_STEP_NARROW))
        opt_narrow (job->fn, ir_body (*launch), UINT_MAX);
      if (jit_enabled (job, DAVIT_STEP_DIVIDE))
        opt_expand_divisions (job->fn, ir_body (*launch));
      lift_addresses (ir_body (*launch));
    }
  ptx_hoist (job);
}
