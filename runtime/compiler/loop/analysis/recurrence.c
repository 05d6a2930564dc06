/* Recurrences: how the next state of a value, or of an element in memory,
   comes from the one before.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/recurrence.h"

static node_set
chain_from (ir_function *fn, ir_node *start)
{
  node_set chain = { .arena = fn->arena };
  set_add (&chain, start);
  spread_taint (&chain, start->block);
  return chain;
}

static chain_link
decode (const recurrence *r, ir_node *value)
{
  if (value == r->start)
    return (chain_link){ LINK_START, .value = value };
  choice pick;
  if (match_choice (value, &pick))
    return (chain_link){ in_chain (r, pick.test) ? LINK_CONTEST : LINK_CHOICE,
                         .value = value, .control = pick.test,
                         .inputs = { pick.values[0], pick.values[1] } };
  unsigned i;
  ir_node *loop = carrying_loop (value, &i);
  if (loop)
    return (chain_link){ LINK_LOOP, .value = loop->results.items[i],
                         .inside = ir_carried (loop, i), .control = loop,
                         .inputs
                         = { *ir_initial (loop, i), *ir_next (loop, i) } };
  chain_link link = { LINK_OP, .value = value };
  for (i = 0; value->operands.count <= 2 && i < value->operands.count; i++)
    link.inputs[i] = ir_operand (value, i);
  return link;
}

/* Adds the link for VALUE, after those that it comes from.  */
static const chain_link *
walk (recurrence *r, ir_node *value)
{
  if (!value || !in_chain (r, value))
    return NULL;
  chain_link *link = ir_map_get (&r->link_of, value);
  if (link)
    return link;

  link = ARENA_NEW (r->fn->arena, chain_link);
  *link = decode (r, value);
  link->earlier[0] = walk (r, link->inputs[0]);
  if (link->kind == LINK_LOOP)
    ir_map_put (&r->link_of, link->inside, link);
  else
    link->earlier[1] = walk (r, link->inputs[1]);
  ir_map_put (&r->link_of, link->value, link);
  link->number = r->links.count;
  VEC_PUSH (r->fn->arena, r->links, link);
  return link;
}

static recurrence
trace (ir_function *fn, ir_node *start, ir_node **next)
{
  recurrence r = { fn, start, .next = next, .chain = chain_from (fn, start),
                   .link_of.arena = fn->arena };
  r.restarts = !walk (&r, *next);
  for (unsigned i = 0; i < r.links.count; i++)
    {
      /* The way back round a loop waits until now, so that the walk meets no
         cycle.  */
      chain_link *link = r.links.items[i];
      if (link->kind == LINK_LOOP)
        link->earlier[1] = walk (&r, link->inputs[1]);
      bool first = link->earlier[0], second = link->earlier[1];
      link->side = first == second ? -1 : second;
      if (link->kind == LINK_CHOICE || link->kind == LINK_LOOP)
        r.restarts |= !first || !second;
    }
  return r;
}

recurrence
trace_carried (ir_function *fn, const ir_node *loop, unsigned index)
{
  return trace (fn, ir_carried (loop, index), ir_next (loop, index));
}

bool
trace_stored (ir_function *fn, const memory_access *load,
              const memory_access *store, recurrence *r)
{
  int64_t distance;
  if (load->node->op != IR_LOAD || store->node->op != IR_STORE
      || load->node->block != store->node->block
      || load->node->type != ir_access_type (store->node)
      || !constant_distance (load, store, &distance) || distance)
    return false;
  *r = trace (fn, load->node, &store->node->operands.items[1]);
  r->store = store->node;
  return last_link (r);
}

/* Questions.  */

ir_op
joining_op (const chain_link *link)
{
  ir_op op = link->value->op;
  if (link->kind != LINK_OP || link->side < 0 || !link->inputs[1])
    return IR_UNDEF;
  if (link->side == 0 && (op == IR_SUB || op == IR_FSUB))
    return op == IR_SUB ? IR_ADD : IR_FADD;
  return op;
}

static bool
is_stray (const recurrence *r, const node_set *allowed, const ir_node *value)
{
  return in_chain (r, value) && value != r->store
         && !ir_map_get (&r->link_of, value)
         && !(allowed && set_has (allowed, value));
}

bool
is_private (const recurrence *r, const node_set *allowed, unsigned yielded)
{
  const ir_block *block = r->start->block;
  IR_FOR_EACH_NESTED (node, block)
    {
      VEC_FOR_EACH (result, node->results)
        if (is_stray (r, allowed, *result))
          return false;
      if (is_stray (r, allowed, node)
          && (node->op != IR_IF
              || ir_nested_traits (node) & (IR_WRITES | IR_EFFECT)))
        return false;
    }
  VEC_FOR_EACH (operand, block->last->operands)
    yielded -= operand != r->next && in_chain (r, *operand);
  return yielded == 0;
}

bool
is_relaxed (const recurrence *r)
{
  VEC_FOR_EACH (link, r->links)
    if (ir_may_be_relaxed ((*link)->value->op)
        && !((*link)->value->flags & IR_RELAXED))
      return false;
  return true;
}

/* Rewriting.  */

void
let_wrap (ir_function *fn, ir_node *start)
{
  node_set chain = chain_from (fn, start);
  IR_FOR_EACH_NESTED (node, start->block)
    if (set_has (&chain, node))
      node->flags &= ~(unsigned)(IR_NSW | IR_NUW);
}

static ir_node *
shadow_of (const shadow *s, const ir_map *made, ir_node *input)
{
  ir_node *found = input ? ir_map_get (made, input) : NULL;
  return found ? found : s->outside ? s->outside : input;
}

static ir_node *
shadow_link (ir_function *fn, const shadow *s, const chain_link *link,
             ir_map *made)
{
  ir_node *value = link->value;
  ir_node *inputs[2] = { shadow_of (s, made, link->inputs[0]),
                         shadow_of (s, made, link->inputs[1]) };
  if (link->kind == LINK_START)
    return s->start;
  if (link->kind == LINK_LOOP)
    {
      unsigned added = ir_add_carried (fn, link->control, inputs[0]);
      ir_map_put (made, link->inside, ir_carried (link->control, added));
      return link->control->results.items[added];
    }
  if (value->op == IR_RESULT)
    return ir_merge (fn, value->owner, inputs[0], inputs[1]);
  ir_builder b = ir_before (fn, value);
  if (link->kind != LINK_OP)
    return ir_select (&b, link->control, inputs[0], inputs[1]);
  return s->emit ? s->emit (&b, link, inputs, s->data)
                 : inputs[link->side == 1];
}

ir_node *
emit_shadow (const recurrence *r, shadow s)
{
  ir_map made = { .arena = r->fn->arena };
  VEC_FOR_EACH (link, r->links)
    ir_map_put (&made, (*link)->value, shadow_link (r->fn, &s, *link, &made));
  VEC_FOR_EACH (link, r->links)
    if ((*link)->kind == LINK_LOOP)
      *ir_next ((*link)->control,
                (unsigned)ir_mapped (&made, (*link)->value)->imm)
          = shadow_of (&s, &made, (*link)->inputs[1]);
  return shadow_of (&s, &made, *r->next);
}
