/* Freeing registers for a loop that needs most of them.  What the code after
   it wants from the code ahead of it is worked out again, if it comes from the
   numbers of the block and the thread.
   SPDX-License-Identifier: GPL-3.0-or-later

     %row = lshr %thread, 4              %row = lshr %thread, 4
     ... %row ...                        ... %row ...
     for ... { }                  =>     for ... { }
     ... %row ...                        ... (lshr (machine "%tid.x"), 4) ...
 */

#include "analysis/recompute.h"
#include "codegen/ptx/launch.h"

enum
{
  CROWDED_REGISTERS = 48
};

static bool
is_crowded (const ir_node *node)
{
  unsigned bytes = 0;
  VEC_FOR_EACH (result, node->results)
    bytes += ir_bytes ((*result)->type);
  return ir_is_loop (node) && bytes >= 4 * CROWDED_REGISTERS;
}

/* The values of LAUNCH that come ahead of LOOP, and that it has no use for. */
static ir_map
idle_in (ir_function *fn, const ir_node *launch, const ir_node *loop)
{
  ir_map idle = { .arena = fn->arena };
  for (ir_node *node = ir_body (launch)->first; node != loop;
       node = ir_next_nested (node, ir_body (launch)))
    ir_map_put (&idle, node, node);
  VEC_FOR_EACH (number, ir_body (launch)->args)
    ir_map_put (&idle, *number, *number);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    VEC_FOR_EACH (operand, node->operands)
      ir_map_put (&idle, *operand, NULL);
  return idle;
}

static void
relieve (ir_function *fn, ir_node *launch, ir_node *loop)
{
  ir_map idle = idle_in (fn, launch, loop);
  ir_node *rest = loop->next;
  recomputer again = recomputer_before (fn, rest, fn->arena);
  again.loop = launch;
  VEC_FOR_EACH (number, ir_body (launch)->args)
    {
      ir_node *fresh = make_instruction (&again.at, number_register (*number),
                                         IR_I32, 0, NULL);
      fresh->imm = loop->id; /* So that it is shared with no other.  */
      ir_map_put (&again.given, *number, fresh);
    }
  for (ir_node *node = rest; node; node = ir_next_nested (node, loop->block))
    VEC_FOR_EACH (operand, node->operands)
      if (ir_map_get (&idle, *operand) && recompute (&again, *operand))
        *operand = recompute (&again, *operand);
}

void
ptx_free_registers (jit_job *job)
{
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (is_crowded (node) && launch_around (node)
        && ir_loop_depth (node) == ir_loop_depth (launch_around (node)))
      relieve (job->fn, launch_around (node), node);
}
