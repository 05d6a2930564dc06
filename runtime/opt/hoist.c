/* Moving invariant code out of loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                     t = mul n, 4
       for j                            =>     for i
         t = mul n, 4                            u = mul i, t
         u = mul i, t                            for j  */

#include "opt/opt.h"
#include "opt/recompute.h"

static void
hoist_node (ir_function *fn, ir_node *node, const ir_block *scope)
{
  bool harmless = ir_can_speculate (node);
  ir_node *loop = harmless || is_division (node)
                      ? outermost_loop_after (node, node->operands, scope)
                      : NULL;
  if (!loop)
    return;
  if (harmless)
    {
      ir_move_before (node, loop);
      return;
    }
  ir_builder b = ir_before (fn, loop);
  ir_replace (node, emit_safe_division (&b, node->op, ir_operand (node, 0),
                                        ir_operand (node, 1)));
  ir_remove (node);
}

void
opt_hoist_invariants (ir_function *fn, ir_block *scope)
{
  for (ir_node *node = scope->first, *next; node; node = next)
    {
      next = ir_next_nested (node, scope);
      hoist_node (fn, node, scope);
    }
}
