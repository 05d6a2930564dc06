/* Mutable variables, for code that is not in structured SSA form yet.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/variable.h"

struct ir_variable
{
  ir_type type;
  const char *name;
  ir_node *initial;
  ir_node *local, *initial_store; /* Null until the first access.  */
};

static bool
encloses (const ir_block *outer, const ir_block *inner)
{
  while (inner != outer && inner->owner)
    inner = inner->owner->block;
  return inner == outer;
}

ir_node *
ir_local_in (ir_function *fn, ir_block *block, uint64_t bytes,
             const char *name)
{
  ir_builder b = ir_at_end (fn, block);
  b.before = block->first;
  ir_node *local = IR_EMIT (&b, IR_LOCAL, IR_PTR, ir_i64 (&b, (int64_t)bytes));
  local->name = name;
  return local;
}

ir_variable *
ir_variable_new (ir_function *fn, ir_type type, const char *name,
                 ir_node *initial)
{
  ir_variable *variable = ARENA_NEW (fn->arena, ir_variable);
  *variable = (ir_variable){ .type = type, .name = name, .initial = initial };
  return variable;
}

static void
declare (ir_builder *b, ir_variable *variable)
{
  variable->local = ir_local_in (b->fn, b->block, ir_bytes (variable->type),
                                 variable->name);
  if (!variable->initial)
    return;
  ir_builder after = ir_after (b->fn, variable->local);
  variable->initial_store
      = ir_store (&after, variable->local, variable->initial);
}

/* VARIABLE's address, after bringing it into scope at B.  */
static ir_node *
address (ir_builder *b, ir_variable *variable)
{
  if (!variable->local)
    declare (b, variable);
  ir_block *home = variable->local->block;
  while (!encloses (home, b->block))
    home = home->owner->block;
  if (home != variable->local->block)
    {
      if (variable->initial_store)
        ir_move_before (variable->initial_store, home->first);
      ir_move_before (variable->local, home->first);
    }
  return variable->local;
}

ir_node *
ir_variable_load (ir_builder *b, ir_variable *variable)
{
  return ir_load (b, variable->type, address (b, variable));
}

void
ir_variable_store (ir_builder *b, ir_variable *variable, ir_node *value)
{
  ir_store (b, address (b, variable), value);
}

ir_node *
ir_reach (ir_builder *b, ir_map *holders, ir_node *value)
{
  ir_block *block = ir_block_of (value);
  if (!block || encloses (block, b->block))
    return value;

  ir_variable *holder = ir_map_get (holders, value);
  if (!holder)
    {
      holder = ir_variable_new (b->fn, value->type, value->name, NULL);
      ir_map_put (holders, value, holder);
      ir_builder after = ir_after (b->fn, ir_statement_of (value));
      ir_variable_store (&after, holder, value);
    }
  return ir_variable_load (b, holder);
}
