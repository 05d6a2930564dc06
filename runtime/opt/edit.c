/* Small edits and questions that the scalar passes share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "opt/edit.h"

#include <string.h>

enum
{
  WRAP_FLAGS = IR_NSW | IR_NUW
};

ir_node *
edit_current (const ir_map *replaced, ir_node *value)
{
  for (ir_node *newer; (newer = ir_map_get (replaced, value));)
    value = newer;
  return value;
}

void
edit_replace (ir_map *replaced, const ir_node *old, ir_node *replacement)
{
  if (!replacement->name && ir_block_of (replacement)
      && replacement->op != IR_CALL)
    replacement->name = old->name;
  ir_map_put (replaced, old, replacement);
}

bool
edit_update (const ir_map *replaced, ir_node *node)
{
  bool changed = false;
  VEC_FOR_EACH (operand, node->operands)
    {
      ir_node *current = edit_current (replaced, *operand);
      changed |= current != *operand;
      *operand = current;
    }
  return changed;
}

void
edit_update_block (const ir_map *replaced, ir_block *block)
{
  if (replaced->count)
    IR_FOR_EACH_NESTED (node, block)
      edit_update (replaced, node);
}

void
edit_move_contents (ir_block *block, ir_node *before)
{
  while (!is_empty_block (block))
    ir_move_before (block->first, before);
}

ir_node *
edit_flagged (ir_builder *b, ir_op op, unsigned flags, ir_node *left,
              ir_node *right)
{
  ir_node *node = ir_binary (b, op, left, right);
  node->flags = flags;
  return node;
}

static bool
same_operands (const ir_node *a, const ir_node *b)
{
  if (ir_ops[a->op].traits & IR_COMMUTES
      && ir_operand (a, 0) == ir_operand (b, 1)
      && ir_operand (a, 1) == ir_operand (b, 0))
    return true;
  for (unsigned i = 0; i < a->operands.count; i++)
    if (ir_operand (a, i) != ir_operand (b, i))
      return false;
  return true;
}

bool
edit_same_operation (const ir_node *a, const ir_node *b)
{
  return a->op == b->op && a->type == b->type && a->imm == b->imm
         && !((a->flags ^ b->flags) & ~WRAP_FLAGS)
         && a->operands.count == b->operands.count && same_operands (a, b)
         && ((a->op != IR_CALL && a->op < IR_STRING) || !a->name || !b->name
             || !strcmp (a->name, b->name))
         && (a->op != IR_SHUFFLE
             || !memcmp (a->picks, b->picks,
                         ir_lanes (a->type) * sizeof *a->picks));
}

bool
edit_share_flags (ir_node *kept, const ir_node *twin)
{
  unsigned lost = kept->flags & ~twin->flags & WRAP_FLAGS;
  kept->flags &= ~lost;
  return lost;
}

bool
is_constant (const ir_node *value)
{
  if (value->op != IR_BUILD)
    return value->op == IR_CONST;
  VEC_FOR_EACH (lane, value->operands)
    if ((*lane)->op != IR_CONST)
      return false;
  return true;
}
