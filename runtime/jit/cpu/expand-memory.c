/* Expanding gathers and scatters into scalar accesses.
   SPDX-License-Identifier: GPL-3.0-or-later

   A lane that is masked off is pointed at a cell on the stack, so nothing
   branches.  */

#include "jit/cpu/expand.h"

/* The address of a lane is BASE + OFFSETS[lane] * SCALE.  */
typedef struct addresses
{
  ir_node *base, *offsets;
  ir_int scale;
} addresses;

static ir_node *
advance (ir_builder *b, ir_node *pointer, ir_node *index, ir_int scale)
{
  if (index->op == IR_CONST)
    return make_offset (b, pointer,
                        (int64_t)((ir_uint)index->imm * (ir_uint)scale));
  index = ir_resize (b, IR_SEXT, IR_I64, index);
  return ir_binary (b, IR_PTRADD, pointer,
                    ir_binary_imm (b, IR_MUL, index, scale));
}

/* Moves what all the offsets have in common into the base.  */
static addresses
factor (ir_builder *b, addresses at)
{
  const ir_node *sum = at.offsets;
  if (sum->op == IR_SEXT && !is_mask (ir_operand (sum, 0)->type))
    return factor (b, (addresses){ at.base, ir_operand (sum, 0), at.scale });
  if (sum->op != IR_ADD || !(sum->flags & IR_NSW || ir_bits (sum->type) == 64))
    return at;
  for (unsigned i = 0; i < 2; i++)
    if (is_uniform (ir_operand (sum, i)))
      {
        at.base = advance (b, at.base, make_lane (b, ir_operand (sum, i), 0),
                           at.scale);
        at.offsets = ir_operand (sum, 1 - i);
        return factor (b, at);
      }
  return at;
}

/* Points the lanes that MASK turns off at a zero of their own.  */
static addresses
divert (ir_builder *b, addresses at, ir_node *mask)
{
  unsigned lanes = ir_lanes (mask->type);
  ir_node *cell = IR_EMIT (b, IR_LOCAL, IR_PTR, ir_i64 (b, 8));
  ir_store (b, cell, ir_i64 (b, 0));
  ir_node *bytes = ir_binary_imm (
      b, IR_MUL, ir_resize (b, IR_SEXT, IR_I64, at.offsets), at.scale);
  ir_node *wanted
      = ir_binary (b, IR_PTRADD, make_splat (b, lanes, at.base), bytes);
  return (addresses){ .offsets = ir_select (b, mask, wanted,
                                            make_splat (b, lanes, cell)) };
}

/* Lane LANE of VALUE.  Loading it again is cheaper than extracting it.  */
static ir_node *
fetch_lane (ir_builder *b, ir_node *value, unsigned lane)
{
  ir_type element = ir_element (value->type);
  if (value->op == IR_SEXT || value->op == IR_ZEXT)
    if (ir_operand (value, 0)->op == IR_LOAD)
      return ir_convert (b, value->op, element,
                         fetch_lane (b, ir_operand (value, 0), lane));
  if (value->op != IR_LOAD || ir_access_mask (value))
    return make_lane (b, value, lane);
  ir_builder there = ir_before (b->fn, value);
  return ir_load (
      &there, element,
      make_offset (&there, ir_operand (value, 0), lane * ir_bytes (element)));
}

static ir_node *
lane_address (ir_builder *b, addresses at, unsigned lane)
{
  ir_node *offset = fetch_lane (b, at.offsets, lane);
  return at.base ? advance (b, at.base, offset, at.scale) : offset;
}

ir_node *
expand_indexed (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_type type = ir_access_type (node);
  addresses at = { ir_operand (node, 0), ir_operand (node, 1), node->imm };
  at = ir_access_mask (node) ? divert (b, at, ir_access_mask (node))
                             : factor (b, at);

  unsigned lanes = ir_lanes (type);
  ir_node **done = ARENA_ARRAY (b->fn->arena, ir_node *, lanes);
  for (unsigned lane = 0; lane < lanes; lane++)
    {
      ir_node *address = lane_address (b, at, lane);
      done[lane] = node->op == IR_GATHER
                       ? ir_load (b, ir_element (type), address)
                       : ir_store (b, address,
                                   make_lane (b, ir_operand (node, 2), lane));
    }
  return node->op == IR_GATHER ? ir_emit (b, IR_BUILD, type, lanes, done)
                               : done[0];
}
