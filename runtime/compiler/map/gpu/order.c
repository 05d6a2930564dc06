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

atlas
open_atlas (nest *n, ir_block *scope)
{
  opt_share_values (n->fn, scope);
  algebra_reset (&n->algebra, n->fn);
  return (atlas){ n, .places.arena = n->arena };
}

const place *
place_of (atlas *known, ir_node *access)
{
  place *p = ir_map_get (&known->places, access);
  if (p)
    return p;
  nest *n = known->nest;
  memory_access a = locate (n, access);
  int64_t offset = poly_constant_term (a.offset);
  p = ARENA_NEW (n->arena, place);
  *p = (place){ a.base, poly_shift (&n->algebra, a.offset, -offset), offset,
                a.bytes };
  ir_map_put (&known->places, access, p);
  return p;
}

static bool
lie_apart (atlas *known, const place *a, const place *b)
{
  /* Addresses wrap, so a huge distance says nothing.  */
  const ir_int far = INT64_MAX / 2;
  algebra *al = &known->nest->algebra;
  if (a->base != b->base)
    return false;
  value_range gap
      = have_one_start (a, b)
            ? (value_range){ 0 }
            : poly_range (al, poly_subtract (al, a->start, b->start));
  ir_int constant = (ir_int)a->offset - b->offset;
  gap.lower += constant;
  gap.upper += constant;
  return range_within (gap, b->bytes, far)
         || range_within (gap, -far, -(ir_int)a->bytes);
}

bool
can_pass (atlas *known, ir_node *access, ir_node *other)
{
  if (other->op == IR_YIELD || ir_nested_traits (other) & IR_EFFECT)
    return false;
  return !conflict (touched_by (access), touched_by (other))
         || (ir_is_load_or_store (other)
             && lie_apart (known, place_of (known, access),
                           place_of (known, other)));
}

/* What the plain access EARLIER leaves where LOAD reads, or null.  */
static ir_node *
value_left (atlas *known, ir_node *earlier, ir_node *load)
{
  const place *a = place_of (known, earlier), *b = place_of (known, load);
  if (ir_access_type (earlier) != load->type || a->offset != b->offset
      || !have_one_start (a, b))
    return NULL;
  return earlier->op == IR_LOAD ? earlier : ir_operand (earlier, 1);
}

static void
need_operands (node_set *needed, const ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    set_add (needed,
             (*operand)->op == IR_RESULT ? (*operand)->owner : *operand);
}

/* Moves LOAD and the arithmetic of its address up, but not past *TOP, the last
   load that has got all the way.  Returns its value, if that turns out to be
   known.  */
static ir_node *
raise_load (atlas *known, ir_node *load, ir_node **top)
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
raise_loads (atlas *known, ir_block *body)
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
          known->places = (ir_map){ .arena = known->nest->arena };
        }
    }
}

void
load_early (nest *n, ir_node *launch)
{
  atlas known = open_atlas (n, ir_body (launch));
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    if (node->op == IR_FOR && !(node->flags & IR_RARE))
      raise_loads (&known, ir_body (node));
}
