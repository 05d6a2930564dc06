/* Doing the work of a vector lane by lane.  A thread has no vector
   instructions but loads and stores, so what is left is `build', `extract' of
   one lane, and `bitcast' between i128 and i64x2.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/expand.h"

#include "analysis/edit.h"

/* Gives lane number LANE of NODE, or does the store of that lane.  */
typedef ir_node *lane_maker (ir_builder *, const ir_node *node, unsigned lane);

static ir_node *
by_lanes (ir_builder *b, const ir_node *node, lane_maker *make)
{
  ir_type type = node->type == IR_VOID ? ir_access_type (node) : node->type;
  ir_node **lanes = ARENA_ARRAY (b->fn->arena, ir_node *, ir_lanes (type));
  for (unsigned lane = 0; lane < ir_lanes (type); lane++)
    lanes[lane] = make (b, node, lane);
  return ir_is_vector (node->type)
             ? ir_emit (b, IR_BUILD, type, ir_lanes (type), lanes)
             : lanes[0];
}

/* Of an op that only moves lanes.  */
static ir_node *
moved_lane (ir_builder *b, const ir_node *node, unsigned lane)
{
  int pick = node->op == IR_SPLAT     ? 0
             : node->op == IR_SHUFFLE ? node->picks[lane]
                                      : (int)(node->imm + lane);
  unsigned width = ir_lanes (ir_operand (node, 0)->type);
  if (pick < 0)
    return ir_undef (b->fn, ir_element (node->type));
  return make_lane (b, ir_operand (node, (unsigned)pick / width),
                    (unsigned)pick % width);
}

static ir_node *
lane_bits (ir_builder *b, ir_node *vector, unsigned lane)
{
  return make_bitcast (b, ir_int_type (ir_bits (vector->type)),
                       make_lane (b, vector, lane));
}

/* Four bytes, picked by the digits of PICKS from those of LOW and HIGH.  */
static ir_node *
permute (ir_builder *b, ir_type type, ir_node *low, ir_node *high, int picks)
{
  return INSTRUCTION (b, "prmt.b32", type, low, high,
                      ir_const (b->fn, IR_I32, picks));
}

/* BYTES from number FIRST on, as a word.  */
static ir_node *
pack_bytes (ir_builder *b, ir_node *bytes, unsigned first)
{
  ir_node *pairs[2];
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *low = make_lane (b, bytes, first + 2 * i);
      pairs[i] = permute (b, IR_I32, low,
                          make_lane (b, bytes, first + 2 * i + 1), 0x0040);
    }
  return permute (b, IR_I32, pairs[0], pairs[1], 0x5410);
}

/* Of a `bitcast' that changes the size of the lanes.  */
static ir_node *
recut_lane (ir_builder *b, const ir_node *node, unsigned lane)
{
  ir_node *source = ir_operand (node, 0);
  unsigned from = ir_bits (source->type), to = ir_bits (node->type);
  if (from == 8 && to == 32)
    return make_bitcast (b, ir_element (node->type),
                         pack_bytes (b, source, 4 * lane));
  ir_node *bits = lane_bits (b, source, lane * to / from);
  if (from == 32 && to == 8)
    return permute (b, IR_I8, bits, ir_const (b->fn, IR_I32, 0),
                    0x4440 + (int)lane % 4);
  if (lane * to % from)
    bits = ir_binary_imm (b, IR_LSHR, bits, lane * to % from);
  bits = ir_resize (b, IR_ZEXT, ir_int_type (to), bits);
  for (unsigned at = from; at < to; at += from)
    {
      ir_node *more
          = ir_resize (b, IR_ZEXT, bits->type,
                       lane_bits (b, source, (lane * to + at) / from));
      bits = ir_binary (b, IR_OR, bits, ir_binary_imm (b, IR_SHL, more, at));
    }
  return make_bitcast (b, ir_element (node->type), bits);
}

static ir_node *
expand_bitcast (ir_builder *b, const ir_node *node)
{
  ir_node *value = ir_operand (node, 0);
  ir_type halves = ir_vector (IR_I64, 2);
  if (node->type != IR_I128 && value->type != IR_I128)
    return by_lanes (b, node, recut_lane);
  if (node->type == halves || value->type == halves)
    return NULL;
  return IR_EMIT (b, IR_BITCAST, node->type,
                  IR_EMIT (b, IR_BITCAST, halves, value));
}

static ir_node *
access_lane (ir_builder *b, const ir_node *access, unsigned lane)
{
  bool is_indexed = access->op == IR_GATHER || access->op == IR_SCATTER;
  ir_node *operands[3] = { ir_operand (access, 0) };
  unsigned count = 1;
  if (is_indexed)
    operands[0]
        = ir_index (b, operands[0],
                    edit_resized (b, IR_SEXT, IR_I64,
                                  make_lane (b, ir_operand (access, 1), lane)),
                    access->imm);
  else
    operands[0] = make_offset (
        b, operands[0], (int64_t)lane * ir_bits (ir_access_type (access)) / 8);
  for (unsigned i = 1 + is_indexed; i < access->operands.count; i++)
    operands[count++] = make_lane (b, ir_operand (access, i), lane);
  ir_node *scalar = ir_emit (b, access->type == IR_VOID ? IR_STORE : IR_LOAD,
                             ir_element (access->type), count, operands);
  scalar->flags = access->flags & ~IR_HINTED;
  return scalar;
}

static ir_node *
any_lane (ir_builder *b, ir_node *mask)
{
  ir_node *any = make_lane (b, mask, 0);
  for (unsigned lane = 1; lane < ir_lanes (mask->type); lane++)
    any = ir_binary (b, IR_OR, any, make_lane (b, mask, lane));
  return any;
}

ir_node *
ptx_expand_vector (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  switch (node->op)
    {
    case IR_BUILD:
      return NULL;
    case IR_EXTRACT:
    case IR_SPLAT:
    case IR_CONCAT:
    case IR_SHUFFLE:
      return ir_is_vector (node->type) ? by_lanes (b, node, moved_lane) : NULL;
    case IR_BITCAST:
      return expand_bitcast (b, node);
    case IR_ANY:
      return any_lane (b, ir_operand (node, 0));
    case IR_LOAD:
    case IR_STORE:
    case IR_GATHER:
    case IR_SCATTER:
      return by_lanes (b, node, access_lane);
    default:
      return make_lanewise (b, node);
    }
}
