/* Builders for lanes and arms, which the back ends share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/make.h"

ir_node *
make_bitcast (ir_builder *b, ir_type type, ir_node *value)
{
  if (value->op == IR_BITCAST)
    value = ir_operand (value, 0);
  if (value->op == IR_CONST && ir_lanes (type) == ir_lanes (value->type))
    return ir_const (b->fn, type, value->imm);
  return value->type == type ? value : IR_EMIT (b, IR_BITCAST, type, value);
}

ir_node *
make_recast (ir_builder *b, ir_type type, ir_node *value)
{
  return value->type == type ? value : IR_EMIT (b, IR_RECAST, type, value);
}

ir_node *
make_lane (ir_builder *b, ir_node *value, unsigned lane)
{
  ir_type element = ir_element (value->type);
  switch (value->op)
    {
    case IR_CONST:
      return ir_const (b->fn, element, value->imm);
    case IR_UNDEF:
      return ir_undef (b->fn, element);
    case IR_SPLAT:
      return ir_operand (value, 0);
    case IR_BUILD:
      return ir_operand (value, lane);
    default:
      return ir_extract (b, value, lane, 1);
    }
}

ir_node *
make_constants (ir_builder *b, ir_type type, const int *values)
{
  ir_node *vector = ir_emit (b, IR_BUILD, type, 0, NULL);
  for (unsigned lane = 0; lane < ir_lanes (type); lane++)
    ir_add_operand (b->fn, vector,
                    ir_const (b->fn, ir_element (type), values[lane]));
  return vector;
}

ir_node *
make_offset (ir_builder *b, ir_node *pointer, int64_t bytes)
{
  return bytes ? ir_binary_imm (b, IR_PTRADD, pointer, bytes) : pointer;
}

ir_builder
in_arm (const ir_builder *b, ir_node *branch, unsigned arm)
{
  return ir_at_end (b->fn, branch->blocks[arm]);
}

ir_node *
make_any (ir_builder *b, ir_node *test)
{
  return ir_is_vector (test->type) ? IR_EMIT (b, IR_ANY, IR_BOOL, test) : test;
}

ir_node *
make_lanewise (ir_builder *b, const ir_node *node)
{
  ir_node *vector = ir_emit (b, IR_BUILD, node->type, 0, NULL);
  ir_builder lanes = ir_before (b->fn, vector);
  for (unsigned lane = 0; lane < ir_lanes (node->type); lane++)
    {
      ir_node *scalar = ir_emit_like (&lanes, node, ir_element (node->type));
      ir_builder operands = ir_before (b->fn, scalar);
      VEC_FOR_EACH (operand, node->operands)
        ir_add_operand (b->fn, scalar, make_lane (&operands, *operand, lane));
      ir_add_operand (b->fn, vector, scalar);
    }
  return vector;
}

ir_node *
make_padded (ir_builder *b, ir_type type, ir_node *part)
{
  ir_node *whole = IR_EMIT (b, IR_CONCAT, type, part);
  while (whole->operands.count * ir_lanes (part->type) < ir_lanes (type))
    ir_add_operand (b->fn, whole, ir_const (b->fn, part->type, 0));
  return whole;
}
