/* Finding the stores to a temporary array that nothing reads again.
   SPDX-License-Identifier: GPL-3.0-or-later

   Fusion forwards what one loop stored to the next one's loads.  If the array
   is then only freed, its pages need never be touched.  */

#include "analysis/alias.h"
#include "scalar/opt.h"

/* Whether NODE, or anything in it, may read the block at BASE.  */
static bool
may_read (const ir_node *node, ir_node *base)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (may_read (inner, base))
        return true;
  if (!(ir_traits (node) & IR_READS))
    return false;
  footprint read = footprint_of (node);
  return may_overlap (&(footprint){ .base = base }, &read);
}

static bool
is_read_after (const ir_node *store, ir_node *base)
{
  for (const ir_node *up = store; up; up = ir_parent (up))
    {
      if (up->op != IR_IF && may_read (up, base))
        return true;
      for (const ir_node *node = up->next; node; node = node->next)
        if (may_read (node, base))
          return true;
    }
  return false;
}

ir_nodes
opt_find_dead_stores (ir_function *fn)
{
  ir_nodes dead = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_STORE || node->op == IR_SCATTER)
      {
        ir_node *base = pointer_base (ir_operand (node, 0));
        if (ir_is_input_with (base, IR_PRIVATE) && !is_read_after (node, base))
          VEC_PUSH (fn->arena, dead, node);
      }
  return dead;
}
