/* Working out a value of a loop somewhere else.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/recompute.h"

#include "analysis/fold.h"
#include "analysis/premise.h"

enum
{
  MAX_DEPTH = 48
};

recomputer
recomputer_before (ir_function *fn, ir_node *loop, arena *scratch)
{
  return (recomputer){ .at = ir_before (fn, loop),
                       .loop = loop,
                       .given = { .arena = scratch },
                       .refused = { .arena = scratch } };
}

static ir_node *
is_negative (ir_builder *b, ir_node *value)
{
  return ir_binary_imm (b, IR_SLT, value, 0);
}

ir_node *
emit_safe_division (ir_builder *b, ir_op op, ir_node *left, ir_node *right)
{
  if (op == IR_UDIV || op == IR_UREM)
    return ir_binary (b, op, left, ir_binary_imm (b, IR_UMAX, right, 1));
  ir_node *dividend = ir_unary (b, IR_ABS, left);
  ir_node *magnitude
      = emit_safe_division (b, op == IR_SDIV ? IR_UDIV : IR_UREM, dividend,
                            ir_unary (b, IR_ABS, right));
  ir_node *negative = is_negative (b, left);
  if (op == IR_SDIV)
    negative = ir_binary (b, IR_XOR, negative, is_negative (b, right));
  ir_node *zero = ir_const (b->fn, left->type, 0);
  return ir_select (b, negative, ir_binary (b, IR_SUB, zero, magnitude),
                    magnitude);
}

static bool
is_plain_type (ir_type type)
{
  return !ir_is_vector (type) && !ir_is_float (type) && ir_bits (type) <= 64;
}

static bool
is_plain (const ir_node *node)
{
  if (node->op == IR_SMULH || node->op == IR_UMULH || node->op == IR_CALL
      || (ir_ops[node->op].shape == IR_SHAPE_INT_UNARY && node->op != IR_ABS))
    return false;
  VEC_FOR_EACH (operand, node->operands)
    if (!is_plain_type ((*operand)->type))
      return false;
  return is_plain_type (node->type);
}

static ir_node *
copy_choice (recomputer *self, const choice *either)
{
  ir_node *test = recompute (self, either->test);
  if (test && test->op == IR_CONST)
    return recompute (self, either->values[!test->imm]);
  ir_node *first = test ? recompute (self, either->values[0]) : NULL;
  ir_node *second = first ? recompute (self, either->values[1]) : NULL;
  return second ? ir_select (&self->at, test, first, second) : NULL;
}

static ir_node *
copy_operation (recomputer *self, ir_node *node)
{
  VEC_FOR_EACH (operand, node->operands)
    if (!recompute (self, *operand))
      return NULL;
  if (!is_int_operation (node) || node->operands.count != 2)
    return ir_clone (&self->at, node, &self->given);
  ir_node *left = recompute (self, ir_operand (node, 0));
  ir_node *right = recompute (self, ir_operand (node, 1));
  if (is_division (node) && !(ir_can_speculate (node) && is_constant (right)))
    return emit_safe_division (&self->at, node->op, left, right);
  return edit_folded (&self->at, node->op, node->flags, left, right);
}

static ir_node *
copy (recomputer *self, ir_node *value)
{
  choice either;
  if (self->plain_only && !is_plain (value))
    return NULL;
  if (match_choice (value, &either))
    return copy_choice (self, &either);
  if (value->op == IR_ASSUME)
    return recompute (self, ir_operand (value, 0));
  if (value->op == IR_INPUT
      || !(ir_can_speculate (value) || is_division (value)))
    return NULL;
  return copy_operation (self, value);
}

ir_node *
recompute (recomputer *self, ir_node *value)
{
  ir_node *found = ir_map_get (&self->given, value);
  if (found)
    return found;
  if (self->loop ? !ir_is_inside (value, self->loop) : !ir_block_of (value))
    return value;
  if (self->depth == MAX_DEPTH || ir_map_get (&self->refused, value))
    return NULL;
  self->depth++;
  found = copy (self, value);
  self->depth--;
  ir_map_put (found ? &self->given : &self->refused, value,
              found ? found : value);
  return found;
}
