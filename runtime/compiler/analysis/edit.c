/* Small edits and questions that the scalar passes share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/edit.h"

#include <string.h>

#include "analysis/fold.h"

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

bool
edit_update_block (const ir_map *replaced, ir_block *block)
{
  bool changed = false;
  if (replaced->count)
    IR_FOR_EACH_NESTED (node, block)
      changed |= edit_update (replaced, node);
  return changed;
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
is_neutral (ir_op op, const ir_node *operand)
{
  if (op == IR_AND)
    return ir_is_const (operand, ir_wrap (operand->type, -1));
  if (op == IR_MUL || op == IR_UDIV || op == IR_SDIV)
    return ir_is_const (operand, 1);
  return ir_is_const (operand, 0)
         && (op == IR_ADD || op == IR_SUB || op == IR_PTRADD || op == IR_OR
             || op == IR_ASHR);
}

static bool
is_absorbing (ir_op op, const ir_node *operand)
{
  if (op == IR_OR)
    return is_neutral (IR_AND, operand);
  return (op == IR_AND || op == IR_MUL) && ir_is_const (operand, 0);
}

/* The new node NODE, or the constant that it comes to.  */
static ir_node *
fold_or_keep (ir_function *fn, ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if ((*operand)->op != IR_CONST)
      return node;
  ir_node *constant
      = is_lanewise (node) ? fold_lane (fn, node, node->operands.items) : NULL;
  if (!constant)
    return node;
  ir_remove (node);
  return ir_const (fn, node->type, constant->imm);
}

ir_node *
edit_folded (ir_builder *b, ir_op op, unsigned flags, ir_node *left,
             ir_node *right)
{
  if (is_neutral (op, right) || is_absorbing (op, left))
    return left;
  if (is_absorbing (op, right)
      || (ir_ops[op].traits & IR_COMMUTES && is_neutral (op, left)))
    return right;
  return fold_or_keep (b->fn, edit_flagged (b, op, flags, left, right));
}

ir_node *
edit_resized (ir_builder *b, ir_op extension, ir_type type, ir_node *value)
{
  if (value->type == IR_PTR)
    value = ir_convert (b, IR_BITCAST, IR_I64, value);
  ir_node *resized = ir_resize (b, extension, type, value);
  return resized == value ? value : fold_or_keep (b->fn, resized);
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
edit_same_op (const ir_node *a, const ir_node *b)
{
  return a->op == b->op && a->type == b->type && a->imm == b->imm
         && !((a->flags ^ b->flags) & ~WRAP_FLAGS)
         && a->operands.count == b->operands.count
         && ((a->op != IR_CALL && a->op < IR_STRING) || !a->name || !b->name
             || !strcmp (a->name, b->name))
         && (a->op != IR_SHUFFLE
             || !memcmp (a->picks, b->picks,
                         ir_lanes (a->type) * sizeof *a->picks));
}

bool
edit_same_operation (const ir_node *a, const ir_node *b)
{
  return edit_same_op (a, b) && same_operands (a, b);
}

static bool
same_expression (const ir_node *a, const ir_node *b, unsigned depth)
{
  if (a == b)
    return true;
  if (!depth || a->op != b->op || a->type != b->type
      || !(is_int_operation (a) || a->op == IR_PTRADD || a->op == IR_LOAD)
      || a->operands.count != b->operands.count)
    return false;
  for (unsigned i = 0; i < a->operands.count; i++)
    if (!same_expression (ir_operand (a, i), ir_operand (b, i), depth - 1))
      return false;
  return true;
}

bool
edit_same_expression (const ir_node *a, const ir_node *b)
{
  return same_expression (a, b, 8);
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

bool
may_not_return (const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (may_not_return (inner))
        return true;
  return node->op == IR_DECLINE || node->op == IR_LEAVE
         || (node->op == IR_CALL && !(ir_traits (node) & IR_PURE)
             && !(node->flags & (IR_ORDERED | IR_BOUNDED)));
}

ir_node *
carrying_loop (const ir_node *value, unsigned *index)
{
  ir_node *loop = value->op == IR_ARG      ? value->block->owner
                  : value->op == IR_RESULT ? value->owner
                                           : NULL;
  if (!loop || !ir_is_loop (loop) || ir_counted_loop (value))
    return NULL;
  *index = (unsigned)value->imm - (value->op == IR_ARG && loop->op == IR_FOR);
  return loop;
}

ir_node *
launch_around (const ir_node *value)
{
  ir_node *up = ir_parent (value);
  return !up || up->op == IR_LAUNCH ? up : launch_around (up);
}

static bool
defines_any (const ir_node *control, ir_nodes values)
{
  VEC_FOR_EACH (value, values)
    if (ir_parent (*value) == control)
      return true;
  return false;
}

static bool
is_rare_arm (const ir_block *block)
{
  const ir_node *owner = block->owner;
  return owner->op == IR_IF && owner->flags & IR_RARE
         && block == owner->blocks[0];
}

ir_node *
outermost_loop_after (const ir_node *node, ir_nodes values,
                      const ir_block *scope)
{
  ir_node *outermost = NULL;
  for (ir_node *up = ir_parent (node);
       up != scope->owner && !ir_is_concurrent (up)
       && !is_rare_arm (node->block) && !defines_any (up, values);
       node = up, up = ir_parent (up))
    if (ir_is_loop (up))
      outermost = up;
  return outermost;
}
