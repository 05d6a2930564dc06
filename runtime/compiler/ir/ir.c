/* Making, moving and asking about IR nodes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/ir.h"

#include <string.h>

const ir_op_info ir_ops[IR_OP_LIMIT] = {
#define IR_OP(id, code, name, shape, traits)                                  \
  [code] = { name, IR_SHAPE_##shape, traits },
#include "ir/ops.def"
#undef IR_OP
};

static ir_block *
block_new (ir_function *fn, ir_node *owner)
{
  ir_block *block = ARENA_NEW (fn->arena, ir_block);
  block->owner = owner;
  return block;
}

ir_function *
ir_function_new (arena *memory, const char *name)
{
  ir_function *fn = ARENA_NEW (memory, ir_function);
  fn->arena = memory;
  fn->name = arena_strdup (memory, name);
  fn->body = block_new (fn, NULL);
  return fn;
}

ir_node *
ir_node_new (ir_function *fn, ir_op op, ir_type type)
{
  ir_node *node = ARENA_NEW (fn->arena, ir_node);
  node->op = op;
  node->type = type;
  node->id = fn->id_limit++;
  if (ir_ops[op].traits & IR_CONTROL)
    node->blocks[0] = block_new (fn, node);
  if (op == IR_IF)
    node->blocks[1] = block_new (fn, node);
  return node;
}

void
ir_add_operand (ir_function *fn, ir_node *node, ir_node *operand)
{
  VEC_PUSH (fn->arena, node->operands, operand);
}

ir_node *
ir_add_arg (ir_function *fn, ir_block *block, ir_type type)
{
  ir_node *arg = ir_node_new (fn, IR_ARG, type);
  arg->block = block;
  arg->imm = block->args.count;
  VEC_PUSH (fn->arena, block->args, arg);
  return arg;
}

ir_node *
ir_add_result (ir_function *fn, ir_node *control, ir_type type)
{
  ir_node *result = ir_node_new (fn, IR_RESULT, type);
  result->owner = control;
  result->imm = control->results.count;
  VEC_PUSH (fn->arena, control->results, result);
  return result;
}

void
ir_insert (ir_block *block, ir_node *before, ir_node *node)
{
  node->block = block;
  node->next = before;
  node->prev = before ? before->prev : block->last;
  *(node->prev ? &node->prev->next : &block->first) = node;
  *(before ? &before->prev : &block->last) = node;
}

void
ir_remove (ir_node *node)
{
  ir_block *block = node->block;
  *(node->prev ? &node->prev->next : &block->first) = node->next;
  *(node->next ? &node->next->prev : &block->last) = node->prev;
  node->block = NULL;
  node->prev = node->next = NULL;
}

void
ir_move_before (ir_node *node, ir_node *before)
{
  ir_remove (node);
  ir_insert (before->block, before, node);
}

void
ir_replace_in (ir_block *block, const ir_node *old, ir_node *replacement)
{
  IR_FOR_EACH_NESTED (node, block)
    VEC_FOR_EACH (operand, node->operands)
      if (*operand == old)
        *operand = replacement;
}

void
ir_replace (const ir_node *old, ir_node *replacement)
{
  ir_replace_in (ir_block_of (old), old, replacement);
}

unsigned
ir_add_carried (ir_function *fn, ir_node *loop, ir_node *initial)
{
  ir_block *body = ir_body (loop);
  ir_node *carried = ir_add_arg (fn, body, initial->type);
  ir_add_operand (fn, loop, initial);
  ir_add_result (fn, loop, initial->type);
  if (body->last && body->last->op == IR_YIELD)
    ir_add_operand (fn, body->last, carried);
  return loop->results.count - 1;
}

/* Removes from NODES the one that has FOLLOWERS after it.  */
static void
erase (ir_nodes *nodes, unsigned followers)
{
  ir_node **gap = nodes->items + --nodes->count - followers;
  memmove (gap, gap + 1, followers * sizeof (ir_node *));
}

static void
renumber (ir_nodes *nodes)
{
  for (unsigned i = 0; i < nodes->count; i++)
    nodes->items[i]->imm = i;
}

void
ir_remove_result (ir_node *control, unsigned index)
{
  unsigned followers = control->results.count - 1 - index;
  erase (&control->results, followers);
  renumber (&control->results);
  erase (&control->blocks[0]->last->operands, followers);
  if (control->op == IR_IF)
    {
      erase (&control->blocks[1]->last->operands, followers);
      return;
    }
  erase (&control->operands, followers);
  erase (&ir_body (control)->args, followers);
  renumber (&ir_body (control)->args);
}

bool
ir_is_inside (const ir_node *value, const ir_node *control)
{
  for (const ir_node *up = ir_parent (value); up; up = ir_parent (up))
    if (up == control)
      return true;
  return false;
}

ir_node *
ir_loop_around (const ir_node *value)
{
  ir_node *up = ir_parent (value);
  return !up || ir_is_loop (up) ? up : ir_loop_around (up);
}

unsigned
ir_loop_depth (const ir_node *value)
{
  unsigned depth = 0;
  for (const ir_node *up = ir_parent (value); up; up = ir_parent (up))
    depth += ir_is_loop (up);
  return depth;
}

static bool
is_safe_division (const ir_node *node)
{
  const ir_node *divisor = ir_operand (node, 1);
  bool is_signed = node->op == IR_SDIV || node->op == IR_SREM;
  if (divisor->op == IR_UMAX && ir_is_const (ir_operand (divisor, 1), 1))
    return !is_signed;
  return divisor->op == IR_CONST && divisor->imm != 0
         && !(is_signed && divisor->imm == -1);
}

unsigned
ir_traits (const ir_node *node)
{
  const ir_op_info *info = &ir_ops[node->op];
  if (node->flags & (IR_ERRNO | IR_RAISES))
    return (node->op == IR_CALL ? IR_PURE : info->traits) | IR_TRAPS;
  if (node->op == IR_CALL && node->flags & IR_LIBM)
    return IR_PURE;
  if (node->op == IR_CALL && node->flags & IR_CONST_CALL)
    return IR_PURE | IR_TRAPS;
  if (node->op == IR_CALL && node->flags & IR_ARGMEM)
    return IR_READS | IR_TRAPS | (node->written_arguments ? IR_WRITES : 0);
  if (node->op == IR_CALL && node->flags & IR_FATAL)
    return IR_EFFECT | IR_TRAPS;
  if (node->op == IR_CALL && node->flags & IR_MESSAGE)
    return IR_EFFECT | IR_TRAPS;
  if (info->shape == IR_SHAPE_INT_BINARY && is_safe_division (node))
    return info->traits & ~IR_TRAPS;
  return info->traits;
}

unsigned
ir_nested_traits (const ir_node *node)
{
  unsigned traits = ir_traits (node);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NESTED (inner, node->blocks[i])
      if (inner->op != IR_YIELD)
        traits |= ir_traits (inner);
  return traits;
}

bool
ir_may_raise (ir_op op)
{
  switch (op)
    {
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
    case IR_FMIN:
    case IR_FMAX:
    case IR_SQRT:
    case IR_RINT:
    case IR_ROUND:
    case IR_FMA:
    case IR_FLT:
    case IR_FLE:
    case IR_SITOF:
    case IR_UITOF:
    case IR_FTOSI:
    case IR_FTOUI:
    case IR_FCONVERT:
    case IR_TO_BFLOAT:
    case IR_CALL:
      return true;
    default:
      return false;
    }
}

bool
ir_holds_op (const ir_node *control, ir_op op)
{
  IR_FOR_EACH_NESTED (node, ir_body (control))
    if (node->op == op)
      return true;
  return false;
}

bool
ir_has_flags_inside (const ir_block *block, unsigned flags)
{
  IR_FOR_EACH_NESTED (node, block)
    if (node->flags & flags)
      return true;
  return false;
}

bool
ir_can_speculate (const ir_node *node)
{
  return (ir_traits (node) & (IR_PURE | IR_TRAPS | IR_PINNED)) == IR_PURE;
}

/* How many operands an access has without its mask.  */
static unsigned
unmasked_operands (const ir_node *access)
{
  bool has_offsets = access->op == IR_GATHER || access->op == IR_SCATTER;
  bool has_value = access->op == IR_STORE || access->op == IR_SCATTER;
  return 1 + has_offsets + has_value;
}

ir_node *
ir_access_mask (const ir_node *access)
{
  unsigned index = unmasked_operands (access);
  return index < access->operands.count ? ir_operand (access, index) : NULL;
}

ir_type
ir_access_type (const ir_node *access)
{
  if (access->type != IR_VOID)
    return access->type;
  return ir_operand (access, unmasked_operands (access) - 1)->type;
}

ir_node *
ir_next_nested (const ir_node *node, const ir_block *block)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    if (node->blocks[i]->first)
      return node->blocks[i]->first;
  while (!node->next)
    {
      const ir_block *left = node->block;
      if (left == block)
        return NULL;
      node = left->owner;
      if (left == node->blocks[0] && node->blocks[1] && node->blocks[1]->first)
        return node->blocks[1]->first;
    }
  return node->next;
}
