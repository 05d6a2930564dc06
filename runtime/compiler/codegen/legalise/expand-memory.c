/* Expanding gathers and scatters into scalar accesses, where the target has
   no instruction or that is slower.
   SPDX-License-Identifier: GPL-3.0-or-later

   A lane that is masked off is pointed at a cell on the stack, so nothing
   branches.  */

#include "codegen/legalise/expand.h"

/* The address of a lane is BASE + OFFSETS[lane] * SCALE.  */
typedef struct addresses
{
  ir_node *base, *offsets;
  ir_int scale;
  bool is_unsigned; /* An extracted lane then needs no extension.  */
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
  if (sum->op == IR_SEXT && ir_bits (ir_operand (sum, 0)->type) == 32)
    return factor (
        b, (addresses){ at.base, ir_operand (sum, 0), .scale = at.scale });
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
      = ir_binary (b, IR_PTRADD, ir_splat (b, at.base, lanes), bytes);
  return (addresses){ .offsets = ir_select (b, mask, wanted,
                                            ir_splat (b, cell, lanes)) };
}

static bool
is_extended_load (const ir_node *value)
{
  return ir_is_extension (value) && ir_operand (value, 0)->op == IR_LOAD;
}

/* Whether VALUE's lanes may be loaded again beside it, for use in BLOCK.  */
static bool
can_reload (const ir_node *value, const ir_block *block)
{
  return value->op == IR_LOAD && !ir_access_mask (value)
         && !(block->owner && block->owner->flags & IR_RARE);
}

/* Lane LANE of VALUE.  Loading it again is cheaper than extracting it.  */
static ir_node *
fetch_lane (ir_builder *b, ir_node *value, unsigned lane)
{
  ir_type element = ir_element (value->type);
  if (is_extended_load (value))
    return ir_convert (b, value->op, element,
                       fetch_lane (b, ir_operand (value, 0), lane));
  if (!can_reload (value, b->block))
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
  if (at.is_unsigned)
    offset = ir_resize (b, IR_ZEXT, IR_I64, offset);
  return at.base ? advance (b, at.base, offset, at.scale) : offset;
}

/* Whether the lanes of OFFSETS cost USER no extraction each time.  */
static bool
are_lanes_at_hand (const ir_node *offsets, const ir_node *user)
{
  if (is_extended_load (offsets))
    offsets = ir_operand (offsets, 0);
  const ir_node *loop = ir_parent (user);
  while (loop && !ir_is_loop (loop))
    loop = ir_parent (loop);
  return offsets->op == IR_BUILD || is_uniform (offsets)
         || can_reload (offsets, user->block)
         || (loop && !ir_is_inside (offsets, loop));
}

/* AVX2's gather is slow on many CPUs.  AVX-512's instructions beat extracting
   the offsets, but not loading them.  */
static bool
wants_instruction (const cpu_target *target, const ir_node *access,
                   addresses at)
{
  ir_type type = ir_access_type (access);
  if ((ir_bits (type) < 32 && access->op == IR_SCATTER) || ir_lanes (type) < 4
      || target->isa < CPU_AVX512)
    return false;
  return ir_access_mask (access) || !are_lanes_at_hand (at.offsets, access);
}

/* OFFSETS * FACTOR, in 32 bits if it fits them with SPARE to spare.  */
static ir_node *
scale_offsets (rewriter *r, ir_node *offsets, ir_int factor, ir_int spare)
{
  ir_int limit = (INT32_MAX - spare) / (factor < 0 ? -factor : factor);
  if (range_within (range_of (r->ranges, offsets), -limit, limit))
    offsets = ir_resize (r->b, IR_SEXT, IR_I32, offsets);
  else if (factor != 1 || spare)
    offsets = ir_resize (r->b, IR_SEXT, IR_I64, offsets);
  return factor == 1 ? offsets : ir_binary_imm (r->b, IR_MUL, offsets, factor);
}

/* Makes ACCESS go to AT, with a scale that the instruction has.  */
static void
fit_instruction (rewriter *r, ir_node *access, addresses at)
{
  access->imm = at.scale % 8 ? at.scale & -at.scale : 8;
  access->operands.items[0] = at.base;
  access->operands.items[1]
      = scale_offsets (r, at.offsets, at.scale / access->imm, 0);
}

/* Does GATHER by taking a word from AT for each lane, in which the element
   starts at byte SKIPPED.  */
static ir_node *
pick_from_words (ir_builder *b, const ir_node *gather, addresses at,
                 ir_node *skipped)
{
  ir_node *words = IR_EMIT (b, IR_GATHER, skipped->type, at.base, at.offsets);
  words->imm = at.scale;
  if (ir_access_mask (gather))
    ir_add_operand (b->fn, words, ir_access_mask (gather));

  words = ir_binary (b, IR_LSHR, words, ir_binary_imm (b, IR_SHL, skipped, 3));
  return ir_convert (b, IR_TRUNC, gather->type, words);
}

/* Gathers four bytes around each narrow element.  They lie in aligned words
   that the element touches, and so cannot fault.  */
static ir_node *
gather_words (rewriter *r, const ir_node *gather, addresses at)
{
  ir_builder *b = r->b;
  ir_node *odd
      = ir_binary_imm (b, IR_AND, make_bitcast (b, IR_I64, at.base), 3);
  ir_node *odds = ir_splat (b, ir_convert (b, IR_TRUNC, IR_I32, odd),
                            ir_lanes (gather->type));
  if (at.scale == 1 && ir_bits (gather->type) == 8
      && ir_bits (at.offsets->type) == 32)
    {
      /* Counting in words keeps any offset within 32 bits.  */
      ir_node *low = ir_binary (
          b, IR_ADD, ir_binary_imm (b, IR_AND, at.offsets, 3), odds);
      ir_node *whole = ir_binary_imm (b, IR_ASHR, at.offsets, 2);
      whole = ir_binary (b, IR_ADD, whole, ir_binary_imm (b, IR_LSHR, low, 2));
      at = (addresses){ advance (b, at.base, odd, -1), whole, .scale = 4 };
      return pick_from_words (b, gather, at,
                              ir_binary_imm (b, IR_AND, low, 3));
    }

  ir_node *bytes = scale_offsets (r, at.offsets, at.scale, 4);
  ir_node *low
      = ir_binary (b, IR_ADD, ir_resize (b, IR_SEXT, IR_I32, bytes), odds);
  ir_node *back = ir_binary_imm (b, IR_AND, low, 3);
  if (ir_bits (gather->type) == 16)
    back = ir_binary_imm (b, IR_UMIN, back, 2);
  bytes = ir_binary (b, IR_SUB, bytes,
                     ir_resize (b, IR_ZEXT, bytes->type, back));
  return pick_from_words (b, gather, (addresses){ at.base, bytes, .scale = 1 },
                          back);
}

ir_node *
expand_indexed (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_type type = ir_access_type (node);
  addresses at
      = factor (b, (addresses){ ir_operand (node, 0), ir_operand (node, 1),
                                .scale = node->imm });
  if (wants_instruction (r->target, node, at))
    {
      if (ir_bits (type) < 32)
        return gather_words (r, node, at);
      fit_instruction (r, node, at);
      return NULL;
    }
  at.is_unsigned = range_of (r->ranges, at.offsets).lower >= 0;
  if (ir_access_mask (node))
    at = divert (b, at, ir_access_mask (node));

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

/* Tries to exchange the element for its new value until no other thread gets
   in between.  */
static ir_node *
update_by_exchange (ir_builder *b, const ir_node *update)
{
  ir_type type = update->type, bits = ir_int_type (ir_bits (type));
  ir_node *address = ir_operand (update, 0);
  ir_node *first = IR_EMIT (b, IR_ATOMIC, bits, address);
  first->imm = IR_LOAD;
  first->flags = IR_UNORDERED;

  ir_node *loop = ir_while (b);
  ir_add_carried (b->fn, loop, first);
  ir_builder body = ir_at_end (b->fn, ir_body (loop));
  ir_node *expected = ir_carried (loop, 0);
  ir_node *wanted = ir_binary (&body, (ir_op)update->imm,
                               IR_EMIT (&body, IR_BITCAST, type, expected),
                               ir_operand (update, 1));
  ir_node *found
      = IR_EMIT (&body, IR_ATOMIC, bits, address,
                 IR_EMIT (&body, IR_BITCAST, bits, wanted), expected);
  found->imm = IR_EQ;
  *ir_next (loop, 0) = found;
  ir_body (loop)->last->operands.items[0]
      = ir_binary (&body, IR_NE, found, expected);
  return IR_EMIT (b, IR_BITCAST, type, loop->results.items[0]);
}

ir_node *
expand_atomic (ir_builder *b, const ir_node *node)
{
  return node->imm == IR_FADD || ir_is_extreme ((ir_op)node->imm)
             ? update_by_exchange (b, node)
             : NULL;
}
