/* Moving invariant code out of loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                     t = mul n, 4
       for j                            =>     for i
         t = mul n, 4                            u = mul i, t
         u = mul i, t                            for j  */

#include "analysis/recompute.h"
#include "scalar/opt.h"

static bool
can_move (const ir_node *node)
{
  return ir_can_speculate (node) || is_division (node);
}

bool
opt_hoist_before (ir_function *fn, ir_node *node, ir_node *place)
{
  if (!can_move (node))
    return false;
  if (ir_can_speculate (node))
    {
      ir_move_before (node, place);
      return true;
    }
  ir_builder b = ir_before (fn, place);
  ir_replace (node, emit_safe_division (&b, node->op, ir_operand (node, 0),
                                        ir_operand (node, 1)));
  ir_remove (node);
  return true;
}

void
opt_hoist_invariants (ir_function *fn, ir_block *scope)
{
  for (ir_node *node = scope->first, *next; node; node = next)
    {
      next = ir_next_nested (node, scope);
      ir_node *loop = can_move (node)
                          ? outermost_loop_after (node, node->operands, scope)
                          : NULL;
      if (loop)
        opt_hoist_before (fn, node, loop);
    }
}
