/* Moving invariant code out of loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                     t = mul n, 4
       for j                            =>     for i
         t = mul n, 4                            u = mul i, t
         u = mul i, t                            for j  */

#include "opt/opt.h"
#include "opt/recompute.h"

static bool
defines_operand (const ir_node *control, const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (ir_parent (*operand) == control)
      return true;
  return false;
}

/* The outermost loop in SCOPE that NODE does not depend on, or null.  */
static ir_node *
loop_to_leave (const ir_node *node, const ir_block *scope)
{
  ir_node *outermost = NULL;
  for (ir_node *up = ir_parent (node);
       up != scope->owner && up->op != IR_PARALLEL
       && !defines_operand (up, node);
       up = ir_parent (up))
    if (ir_is_loop (up))
      outermost = up;
  return outermost;
}

static void
hoist_node (ir_function *fn, ir_node *node, const ir_block *scope)
{
  bool harmless = ir_can_speculate (node);
  ir_node *loop
      = harmless || is_division (node) ? loop_to_leave (node, scope) : NULL;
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
