/* Which of the GPU's memories each pointer of a launch points into.
   SPDX-License-Identifier: GPL-3.0-or-later

   Pointers that flow into each other, or are compared, form a family.  A
   family has a space if all its members come from that one.  It is generic if
   they do not, or if the address of a `shared' or a `local' leaves the family
   as data: any pointer that is made from data may then be that address.  */

#include "codegen/ptx/spaces.h"

enum origin
{
  FROM_GLOBAL = 1 << SPACE_GLOBAL,
  FROM_SHARED = 1 << SPACE_SHARED,
  FROM_LOCAL = 1 << SPACE_LOCAL,
  FROM_DATA = 1 << 4
};

typedef struct family
{
  struct family *merged_into;
  unsigned origins;
  bool escapes;
} family;

struct space_analysis
{
  const ir_node *launch;
  ir_map families;
  unsigned escaped; /* The origins of all that left as data.  */
};

static unsigned
origin_of (const space_analysis *self, const ir_node *pointer)
{
  if (pointer->op == IR_UNDEF)
    return 0;
  if (!ir_is_inside (pointer, self->launch))
    return FROM_GLOBAL;
  switch (pointer->op)
    {
    case IR_SHARED:
      return FROM_SHARED;
    case IR_LOCAL:
      return FROM_LOCAL;
    case IR_PTRADD:
    case IR_SELECT:
    case IR_ARG:
    case IR_RESULT:
      return 0;
    default:
      return FROM_DATA;
    }
}

/* What comes from the host is global wherever else it flows, so each use of
   it gets a family of its own.  */
static family *
family_of (space_analysis *self, const ir_node *pointer)
{
  family *found = ir_map_get (&self->families, pointer);
  if (!found)
    {
      found = ARENA_NEW (self->families.arena, family);
      found->origins = origin_of (self, pointer);
      if (ir_is_inside (pointer, self->launch))
        ir_map_put (&self->families, pointer, found);
    }
  while (found->merged_into)
    found = found->merged_into;
  return found;
}

static void
relate (space_analysis *self, const ir_node *a, const ir_node *b)
{
  if (a->type != IR_PTR)
    return;
  family *kept = family_of (self, b), *gone = family_of (self, a);
  if (kept == gone)
    return;
  kept->origins |= gone->origins;
  kept->escapes |= gone->escapes;
  gone->merged_into = kept;
}

/* Relates the results of CONTROL to the last of VALUES.  */
static void
relate_results (space_analysis *self, const ir_node *control, ir_nodes values)
{
  ir_nodes results = control->results;
  for (unsigned i = 1; i <= results.count; i++)
    relate (self, values.items[values.count - i],
            results.items[results.count - i]);
}

static void
escape_from (space_analysis *self, const ir_node *node, unsigned first)
{
  for (unsigned i = first; i < node->operands.count; i++)
    if (ir_operand (node, i)->type == IR_PTR)
      family_of (self, ir_operand (node, i))->escapes = true;
}

static void
visit (space_analysis *self, const ir_node *node)
{
  if (ir_is_loop (node))
    {
      relate_results (self, node, node->operands);
      relate_results (self, node, ir_body (node)->args);
    }
  else if (node->op == IR_YIELD)
    relate_results (self, node->block->owner, node->operands);
  else if (node->op == IR_PTRADD || node->op == IR_SELECT)
    VEC_FOR_EACH (operand, node->operands)
      relate (self, node, (*operand)->type == IR_PTR ? *operand : node);
  else if (ir_ops[node->op].shape == IR_SHAPE_INT_COMPARE)
    relate (self, ir_operand (node, 0), ir_operand (node, 1));
  else
    escape_from (self, node, !!(ir_traits (node) & (IR_READS | IR_WRITES)));
}

space_analysis *
space_analysis_new (arena *memory, const ir_node *launch)
{
  space_analysis *self = ARENA_NEW (memory, space_analysis);
  *self = (space_analysis){ launch, { .arena = memory }, 0 };
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    visit (self, node);
  IR_FOR_EACH_NESTED (node, ir_body (launch))
    if (node->type == IR_PTR && family_of (self, node)->escapes)
      self->escaped |= family_of (self, node)->origins;
  self->escaped &= FROM_SHARED | FROM_LOCAL;
  return self;
}

static unsigned
origins_of (const space_analysis *self, const family *kin)
{
  return kin->origins & FROM_DATA
             ? (kin->origins & ~FROM_DATA) | FROM_GLOBAL | self->escaped
             : kin->origins;
}

address_space
space_of (space_analysis *self, const ir_node *pointer)
{
  const family *kin = family_of (self, pointer);
  switch (origins_of (self, kin))
    {
    case FROM_GLOBAL:
      return SPACE_GLOBAL;
    case FROM_SHARED:
      return kin->escapes ? SPACE_GENERIC : SPACE_SHARED;
    case FROM_LOCAL:
      return kin->escapes ? SPACE_GENERIC : SPACE_LOCAL;
    default:
      return SPACE_GENERIC;
    }
}

bool
may_be_local (space_analysis *self, const ir_node *pointer)
{
  return origins_of (self, family_of (self, pointer)) & FROM_LOCAL;
}
