/* What a region does with its inputs and speculative loads.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i = 0 to n                            n: count
       if flag                                 flag: flag
         store a + i * s, x / d                a: written; s: stride, index
                                               d: divisor

   Each use that has a role hands it back, through arithmetic, choices and
   carried values, to the sources that it comes from.  Roles only guide what
   is worth specialising on, so they need not be exact.  */

#include "outline/roles.h"

#include "abi/region.h"
#include "analysis/edit.h"
#include "analysis/fold.h"
#include "analysis/premise.h"

typedef struct usage
{
  unsigned roles;
  bool varies; /* It depends on more than sources and constants.  */
} usage;

struct role_table
{
  ir_map usages;
};

typedef struct marking
{
  ir_node *value;
  unsigned role;
} marking;

typedef struct role_finder
{
  role_table *table;
  arena *scratch;
  VEC (marking) pending;
} role_finder;

static usage *
usage_of (role_finder *self, const ir_node *value)
{
  usage *found = ir_map_get (&self->table->usages, value);
  if (!found)
    {
      found = ARENA_NEW (self->scratch, usage);
      found->varies = value->op == IR_ARG || value->op == IR_RESULT;
      ir_map_put (&self->table->usages, value, found);
    }
  return found;
}

static bool
is_source (const ir_node *value)
{
  return value->op == IR_INPUT || value->op == IR_SPECULATIVE_LOAD;
}

static void
mark (role_finder *self, ir_node *value, unsigned role)
{
  usage *known = usage_of (self, value);
  if (known->roles & role || ir_is_float (value->type))
    return;
  known->roles |= role;
  VEC_PUSH (self->scratch, self->pending, (marking){ value, role });
}

static void
mark_if_fixed (role_finder *self, ir_node *value, unsigned role)
{
  if (!usage_of (self, value)->varies)
    mark (self, value, role);
}

/* Handing roles back.  */

static void
mark_operands (role_finder *self, const ir_node *node, unsigned role)
{
  if (node->op == IR_PTRADD && role & (DAVIT_ROLE_READ | DAVIT_ROLE_WRITTEN))
    {
      mark (self, ir_operand (node, 0), role);
      mark (self, ir_operand (node, 1), DAVIT_ROLE_INDEX);
      return;
    }
  VEC_FOR_EACH (operand, node->operands)
    {
      mark (self, *operand, role);
      if (role == DAVIT_ROLE_INDEX && node->op == IR_MUL
          && usage_of (self, node)->varies)
        mark_if_fixed (self, *operand, DAVIT_ROLE_STRIDE);
    }
}

static void
hand_back (role_finder *self, marking from)
{
  choice either;
  unsigned index;
  const ir_node *loop = carrying_loop (from.value, &index);
  if (match_choice (from.value, &either))
    {
      mark (self, either.values[0], from.role);
      mark (self, either.values[1], from.role);
    }
  else if (loop)
    {
      mark (self, *ir_initial (loop, index), from.role);
      mark (self, *ir_next (loop, index), from.role);
    }
  else if (ir_traits (from.value) & IR_PURE && from.value->op != IR_CALL)
    mark_operands (self, from.value, from.role);
}

/* Uses.  */

/* Marks the sources that TEST compares with constants, or is made of.  */
static void
mark_flags (role_finder *self, ir_node *test, unsigned depth)
{
  if (is_source (test))
    mark (self, test, DAVIT_ROLE_FLAG);
  else if (depth && is_int_operation (test))
    for (unsigned i = 0; i < test->operands.count; i++)
      if (test->operands.count == 1 || ir_operand (test, i)->type == IR_BOOL
          || ir_operand (test, !i)->op == IR_CONST)
        mark_flags (self, ir_operand (test, i), depth - 1);
}

static void
note_uses (role_finder *self, ir_node *node)
{
  if (node->op == IR_LOAD || node->op == IR_SPECULATIVE_LOAD)
    mark (self, ir_operand (node, 0), DAVIT_ROLE_READ);
  else if (node->op == IR_STORE || node->op == IR_ATOMIC)
    mark (self, ir_operand (node, 0), DAVIT_ROLE_WRITTEN);
  else if (node->flags & IR_UNSEEN)
    mark (self, ir_operand (node, 0), DAVIT_ROLE_CALLEE);
  else if (node->op == IR_FOR)
    for (unsigned i = 0; i < 2; i++)
      mark (self, ir_operand (node, i), DAVIT_ROLE_COUNT);
  else if (node->op == IR_IF || node->op == IR_SELECT)
    mark_flags (self, ir_operand (node, 0), 5);
  else if (is_division (node) || node->op == IR_SHL || node->op == IR_LSHR
           || node->op == IR_ASHR)
    mark_if_fixed (self, ir_operand (node, 1), DAVIT_ROLE_DIVISOR);
}

static void
note_variation (role_finder *self, const ir_node *node)
{
  bool varies = !(ir_traits (node) & IR_PURE);
  VEC_FOR_EACH (operand, node->operands)
    varies |= usage_of (self, *operand)->varies;
  usage_of (self, node)->varies = varies && !is_source (node);
}

role_table *
roles_find (const ir_function *fn, arena *scratch)
{
  role_finder self
      = { .table = ARENA_NEW (scratch, role_table), .scratch = scratch };
  self.table->usages.arena = scratch;
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      note_variation (&self, node);
      note_uses (&self, node);
    }
  while (self.pending.count)
    hand_back (&self, self.pending.items[--self.pending.count]);
  return self.table;
}

unsigned
roles_of (const role_table *table, const ir_node *source)
{
  const usage *known = ir_map_get (&table->usages, source);
  unsigned roles = known ? known->roles : 0;
  unsigned for_pointers = DAVIT_ROLE_READ | DAVIT_ROLE_WRITTEN;
  if (source->type == IR_PTR)
    return roles & (for_pointers | DAVIT_ROLE_FLAG | DAVIT_ROLE_CALLEE);
  /* A size that is tested, as in `if (n > 0)', is still a size.  */
  if (roles & (DAVIT_ROLE_COUNT | DAVIT_ROLE_INDEX))
    roles &= ~DAVIT_ROLE_FLAG;
  return roles & ~(for_pointers | DAVIT_ROLE_CALLEE);
}
