/* Which accesses of one thread may change places, and loading early.
   SPDX-License-Identifier: GPL-3.0-or-later

     a = load p[i]; store p[i], f (a)           a = load p[i]
     b = load p[i + 1]; c = load p[i]           b = load p[i + 1]
                                                store p[i], f (a); c = f (a)

   ptxas moves no load past a store that might change it.  */

#include "map/gpu/order.h"

#include "analysis/slice.h"
#include "map/gpu/access.h"
#include "scalar/opt.h"

access_cache
open_access_cache (nest *n, ir_block *scope)
{
  opt_share_values (n->fn, scope);
  algebra_reset (&n->algebra, n->fn);
  return (access_cache){ n, .described.arena = n->arena };
}

const memory_access *
cached_access (access_cache *known, ir_node *access)
{
  memory_access *a = ir_map_get (&known->described, access);
  if (a)
    return a;
  a = ARENA_NEW (known->nest->arena, memory_access);
  *a = describe_access (&known->nest->algebra, access);
  ir_map_put (&known->described, access, a);
  return a;
}

bool
can_pass (access_cache *known, ir_node *access, ir_node *other)
{
  if (other->op == IR_YIELD || ir_nested_traits (other) & IR_EFFECT)
    return false;
  return !nodes_may_conflict (access, other)
         || (ir_is_load_or_store (other)
             && lie_apart (&known->nest->algebra,
                           cached_access (known, access),
                           cached_access (known, other)));
}

/* What the plain access EARLIER leaves where LOAD reads, or null.  */
static ir_node *
value_left (access_cache *known, ir_node *earlier, ir_node *load)
{
  int64_t gap;
  if (ir_access_type (earlier) != load->type
      || !constant_distance (cached_access (known, earlier),
                             cached_access (known, load), &gap)
      || gap)
    return NULL;
  return earlier->op == IR_LOAD ? earlier : ir_operand (earlier, 1);
}

static void
need_operands (node_set *needed, const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    set_add (needed, ir_statement_of (*operand));
}

/* Moves LOAD and the arithmetic of its address up, but not past *TOP, the last
   load that has got all the way.  Returns its value, if that turns out to be
   known.  */
static ir_node *
raise_load (access_cache *known, ir_node *load, ir_node **top)
{
  node_set needed = { .arena = known->nest->arena };
  need_operands (&needed, load);
  ir_node *stop = load->prev;
  for (; stop != *top; stop = stop->prev)
    if (ir_is_load_or_store (stop) && value_left (known, stop, load))
      return value_left (known, stop, load);
    else if (set_has (&needed, stop) ? !(ir_traits (stop) & IR_PURE)
                                     : !can_pass (known, load, stop))
      break;
    else if (set_has (&needed, stop))
      need_operands (&needed, stop);

  ir_node *mark = stop ? stop->next : load->block->first;
  for (ir_node *node = mark, *next, *end = load->next; node != end;
       node = next)
    {
      next = node->next;
      if (node == mark && (node == load || set_has (&needed, node)))
        mark = next;
      else if (node == load || set_has (&needed, node))
        ir_move_before (node, mark);
    }
  *top = stop == *top ? load : *top;
  return NULL;
}

static void
raise_loads (access_cache *known, ir_block *body)
{
  ir_node *top = NULL;
  IR_FOR_EACH_NODE_SAFE (node, body)
    {
      ir_node *value = node->op == IR_LOAD && !(node->flags & IR_PRIVATE)
                           ? raise_load (known, node, &top)
                           : NULL;
      if (!value)
        continue;
      ir_replace (node, value);
      ir_remove (node);
      /* An address may have been made of it.  */
      if (!ir_is_float (value->type))
        {
          algebra_reset (&known->nest->algebra, known->nest->fn);
          known->described = (ir_map){ .arena = known->nest->arena };
        }
    }
}

void
load_early (nest *n, ir_node *launch)
{
  access_cache known = open_access_cache (n, ir_body (launch));
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    if (node->op == IR_FOR && !(node->flags & IR_RARE))
      raise_loads (&known, ir_body (node));
}
