/* Moving invariant code out of loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                                     t = mul n, 4
       for j                            =>     for i
         t = mul n, 4                            u = mul i, t
         u = mul i, t                            for j  */

#include <string.h>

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

/* Whether NODE is invariant in the loop right around it, and runs if that
   does.  */
static bool
leads_its_loop (const ir_node *node, const ir_block *scope)
{
  if (node->block == scope || !ir_is_loop (ir_parent (node)))
    return false;
  for (const ir_node *earlier = node->prev; earlier; earlier = earlier->prev)
    if (may_not_return (earlier))
      return false;
  return outermost_loop_after (node, node->operands, scope);
}

/* An argument on which NODE, which has IR_ERRNO, reports no error.  */
static ir_node *
harmless_argument (ir_function *fn, const ir_node *node, ir_type type)
{
  if (!ir_is_float (type))
    return ir_const (fn, type, 1);
  bool has_pole = node->op == IR_CALL && !strncmp (node->name, "atanh", 5);
  return ir_const_float (fn, type, has_pole ? 0 : 1);
}

static void hoist (ir_function *, ir_node *, const ir_block *scope);

/* Where the loop is empty, NODE gets harmless arguments.  */
static void
hoist_errno_setter (ir_function *fn, ir_node *node, const ir_block *scope)
{
  ir_node *loop = ir_parent (node);
  ir_builder b = ir_before (fn, loop);
  for (unsigned i = node->op == IR_CALL;
       loop->op == IR_FOR && i < node->operands.count; i++)
    {
      ir_node **operand = &node->operands.items[i];
      ir_node *runs = ir_binary (&b, IR_SLT, ir_lower (loop), ir_upper (loop));
      *operand = ir_select (&b, runs, *operand,
                            harmless_argument (fn, node, (*operand)->type));
      hoist (fn, runs, scope);
      hoist (fn, *operand, scope);
    }
  ir_move_before (node, loop);
}

static void
hoist (ir_function *fn, ir_node *node, const ir_block *scope)
{
  while ((node->flags & (IR_ERRNO | IR_RAISES)) == IR_ERRNO
         && leads_its_loop (node, scope))
    hoist_errno_setter (fn, node, scope);
  ir_node *loop = can_move (node)
                      ? outermost_loop_after (node, node->operands, scope)
                      : NULL;
  if (loop)
    opt_hoist_before (fn, node, loop);
}

void
opt_hoist_invariants (ir_function *fn, ir_block *scope)
{
  for (ir_node *node = scope->first, *next; node; node = next)
    {
      next = ir_next_nested (node, scope);
      hoist (fn, node, scope);
    }
}
