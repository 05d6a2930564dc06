/* What static assertions and prints need to know about values.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "outline/constant.h"

#include <davit.h>

#include "analysis/alias.h"
#include "analysis/edit.h"

typedef struct walk
{
  ir_map seen;
  ir_nodes pending;
} walk;

static void
reach (walk *self, ir_node *value)
{
  if (ir_map_get (&self->seen, value))
    return;
  ir_map_put (&self->seen, value, value);
  VEC_PUSH (self->seen.arena, self->pending, value);
}

static bool
is_constant_address (const ir_node *node)
{
  return node->op == IR_INPUT && node->flags & IR_READONLY;
}

/* Reaches what VALUE is made of.  Returns false if that is not all.  */
static bool
reach_sources (walk *self, const ir_node *value)
{
  unsigned index;
  const ir_node *loop = carrying_loop (value, &index);
  if (loop)
    {
      reach (self, *ir_initial (loop, index));
      reach (self, *ir_next (loop, index));
      reach (self, ir_go_on (loop));
      return loop->op == IR_WHILE;
    }
  if (value->op == IR_RESULT)
    {
      reach (self, ir_operand (value->owner, 0));
      for (unsigned arm = 0; arm < 2; arm++)
        reach (self, ir_operand (value->owner->blocks[arm]->last,
                                 (unsigned)value->imm));
      return true;
    }
  for (unsigned i = value->op == IR_CALL; i < value->operands.count; i++)
    reach (self, ir_operand (value, i));
  if (value->op == IR_INPUT)
    return is_constant_address (value);
  if (value->op == IR_LOAD)
    return is_constant_address (pointer_base (ir_operand (value, 0)));
  return value->op == IR_CONST || ir_traits (value) & IR_PURE;
}

origin
constant_origin (ir_node *value, const ir_map *constexprs)
{
  walk self = { .seen.arena = constexprs->arena };
  origin found = { 0 };
  for (reach (&self, value); self.pending.count;)
    {
      const ir_node *next = self.pending.items[--self.pending.count];
      if (ir_map_get (constexprs, next))
        found.uses_constexpr = true;
      else if (!reach_sources (&self, next))
        found.varies = true;
    }
  return found;
}

const char *
constant_format (arena *memory, const char *format, const uint64_t *values,
                 size_t count)
{
  uint64_t all[DAVIT_MAX_PRINTED_] = { 0 };
  for (size_t i = 0; i < count && i < DAVIT_MAX_PRINTED_; i++)
    all[i] = values[i];
  char *line = ARENA_ARRAY (memory, char, DAVIT_MAX_LINE_);
  davit_format_ (line, format, all);
  return line;
}
