/* Dropping what nothing needs.
   SPDX-License-Identifier: GPL-3.0-or-later

     r, s = for i (x = 0, y = 0)               r = for i (x = 0)
       yield true, x + i, y + 1         =>       yield true, x + i
     output r                                  output r

   Everything is dead until an effect is found to need it, so cycles of
   carried values go too.  A `while' stays, since it may never end.  */

#include "scalar/opt.h"

typedef struct liveness
{
  arena *memory;
  const ir_block *scope;
  ir_map state; /* Null outside the scope, else one of the markers.  */
  ir_nodes pending;
  char unneeded, needed; /* The markers.  */
} liveness;

static bool
is_needed (const liveness *self, const ir_node *node)
{
  return ir_map_get (&self->state, node) == &self->needed;
}

static void
need (liveness *self, ir_node *node)
{
  if (ir_map_get (&self->state, node) != &self->unneeded)
    return;
  ir_map_put (&self->state, node, &self->needed);
  VEC_PUSH (self->memory, self->pending, node);
}

/* A loop's carried value and its result live and die together.  */
static void
need_sources_of_result (liveness *self, const ir_node *result)
{
  ir_node *control = result->owner;
  unsigned index = (unsigned)result->imm;
  need (self, control);
  if (control->op == IR_IF)
    for (unsigned arm = 0; arm < 2; arm++)
      need (self, ir_operand (control->blocks[arm]->last, index));
  else
    {
      need (self, *ir_initial (control, index));
      need (self, *ir_next (control, index));
    }
}

static void
need_sources (liveness *self, const ir_node *node)
{
  if (node->op == IR_RESULT)
    {
      need_sources_of_result (self, node);
      return;
    }
  ir_node *owner = node->block->owner;
  if (node->op == IR_ARG)
    {
      if (ir_is_loop (owner) && !ir_counted_loop (node))
        need (self, owner->results.items[node->imm - (owner->op == IR_FOR)]);
      return;
    }
  if (node->block != self->scope)
    need (self, owner);
  unsigned count = node->operands.count;
  if (ir_is_loop (node))
    {
      count -= node->results.count;
      need (self, ir_go_on (node));
    }
  for (unsigned i = 0; i < count; i++)
    need (self, ir_operand (node, i));
}

static bool
matters_by_itself (const liveness *self, const ir_node *node)
{
  if (node->op == IR_YIELD)
    return node->block == self->scope;
  return node->op == IR_WHILE || ir_traits (node) & (IR_WRITES | IR_EFFECT);
}

static void
enrol (liveness *self, ir_node *node)
{
  ir_map_put (&self->state, node, &self->unneeded);
  VEC_FOR_EACH (result, node->results)
    ir_map_put (&self->state, *result, &self->unneeded);
  if (node->blocks[0])
    VEC_FOR_EACH (arg, node->blocks[0]->args)
      ir_map_put (&self->state, *arg, &self->unneeded);
  if (matters_by_itself (self, node))
    need (self, node);
}

static void
sweep (const liveness *self, ir_block *block)
{
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      if (node->op != IR_YIELD && !is_needed (self, node))
        {
          ir_remove (node);
          continue;
        }
      for (unsigned i = node->results.count; i-- > 0;)
        if (!is_needed (self, node->results.items[i]))
          ir_remove_result (node, i);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        sweep (self, node->blocks[i]);
    }
}

void
opt_remove_dead (ir_function *fn, ir_block *scope)
{
  (void)fn;
  arena *memory = arena_new ();
  liveness self
      = { .memory = memory, .scope = scope, .state = { .arena = memory } };
  IR_FOR_EACH_NESTED (node, scope)
    enrol (&self, node);
  while (self.pending.count)
    need_sources (&self, self.pending.items[--self.pending.count]);
  sweep (&self, scope);
  arena_free (memory);
}
