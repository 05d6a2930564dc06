/* Expanding what reaches memory or other threads: accesses, atomics and
   exchanges.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/expand.h"

#include "analysis/alias.h"
#include "analysis/edit.h"
#include "codegen/legalise/expand.h"

enum
{
  MAX_ACCESS_BYTES = 16
};

/* Loads and stores.  */

/* ACCESS, as one of TYPE at POINTER.  VALUE is null for a load.  */
static ir_node *
access_like (ir_builder *b, const ir_node *access, ir_type type,
             ir_node *pointer, ir_node *value)
{
  ir_node *copy
      = value ? ir_store (b, pointer, value) : ir_load (b, type, pointer);
  copy->flags = access->flags & ~IR_HINTED;
  return copy;
}

/* ACCESS, made through another TYPE of the same size.  */
static ir_node *
access_as (ir_builder *b, const ir_node *access, ir_type type)
{
  ir_node *pointer = ir_operand (access, 0);
  if (access->op == IR_STORE)
    return access_like (b, access, type, pointer,
                        make_bitcast (b, type, ir_operand (access, 1)));
  return make_bitcast (b, access->type,
                       access_like (b, access, type, pointer, NULL));
}

static ir_node *
access_in_halves (ir_builder *b, const ir_node *access)
{
  unsigned lanes = ir_lanes (ir_access_type (access)) / 2;
  ir_type type = ir_vector (ir_access_type (access), lanes);
  ir_node *halves[2];
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *pointer = make_offset (b, ir_operand (access, 0),
                                      (int64_t)i * ir_bytes (type));
      halves[i] = access_like (b, access, type, pointer,
                               access->op == IR_STORE ? ir_extract (
                                   b, ir_operand (access, 1), i * lanes, lanes)
                                                      : NULL);
    }
  return access->op == IR_STORE
             ? halves[0]
             : ir_emit (b, IR_CONCAT, access->type, 2, halves);
}

ir_node *
ptx_expand_access (rewriter *r, ir_node *node)
{
  ir_type type = ir_access_type (node);
  unsigned bytes = ir_bytes (type);
  bool is_unaligned = node->flags & IR_UNALIGNED && bytes > 1;
  if (ir_is_vector (type) && (ir_access_mask (node) || is_unaligned))
    return ptx_expand_vector (r, node);
  if (ir_access_mask (node))
    return expand_rule (r, node);
  if (is_unaligned)
    return access_as (r->b, node, ir_vector (IR_I8, bytes));
  if (bytes > MAX_ACCESS_BYTES)
    return access_in_halves (r->b, node);
  if (ir_is_vector (type) && ir_bits (type) < 32)
    return access_as (r->b, node,
                      bytes == 2 ? IR_I16 : vector_of_size (IR_I32, bytes));
  return NULL;
}

/* Atomics.  What is left is unordered, and is a load, a sum of 32 or 64 bits,
   or another op on i32 or i64.  `add' of a float may flush.  */

ir_node *
make_atomic (ir_builder *b, ir_op op, ir_node *pointer, ir_node *value,
             ir_node *expected)
{
  ir_node *atomic = ir_emit (b, IR_ATOMIC, value->type, 2 + !!expected,
                             (ir_node *[]){ pointer, value, expected });
  atomic->imm = op;
  atomic->flags = IR_UNORDERED;
  return atomic;
}

/* What ATOMIC leaves in place of OLD.  */
static ir_node *
updated (ir_builder *b, const ir_node *atomic, ir_node *old)
{
  ir_node *value = ir_operand (atomic, 1);
  if (atomic->imm == IR_STORE)
    return value;
  if (atomic->imm != IR_EQ)
    return ir_binary (b, (ir_op)atomic->imm, old, value);
  ir_type bits = integer_like (old->type);
  ir_node *expected = make_bitcast (b, bits, ir_operand (atomic, 2));
  return ir_select (
      b, ir_binary (b, IR_EQ, make_bitcast (b, bits, old), expected), value,
      old);
}

/* Where an element lies in the word around it.  */
typedef struct field
{
  ir_node *word, *shift;
} field;

static field
field_of (ir_builder *b, ir_node *pointer, ir_type type)
{
  if (ir_bits (type) >= 32)
    return (field){ pointer, ir_const (b->fn, integer_like (type), 0) };
  ir_node *offset = INSTRUCTION (b, "and.b64", IR_I64, pointer, ir_i64 (b, 3));
  ir_node *word = ir_binary (b, IR_PTRADD, pointer,
                             ir_binary (b, IR_SUB, ir_i64 (b, 0), offset));
  offset = ir_convert (b, IR_TRUNC, IR_I32, offset);
  return (field){ word, ir_binary_imm (b, IR_SHL, offset, 3) };
}

/* Tries to swap the update in until the word is what it was taken for.  The
   first guess is zero, so that no plain load races with other threads.  */
static ir_node *
update_by_swapping (ir_builder *b, const ir_node *atomic)
{
  field place = field_of (b, ir_operand (atomic, 0), atomic->type);
  ir_type word = place.shift->type, bits = integer_like (atomic->type);
  ir_node *loop = ir_while (b);
  ir_add_carried (b->fn, loop, ir_const (b->fn, word, 0));
  ir_add_carried (b->fn, loop, ir_undef (b->fn, atomic->type));
  ir_builder body = ir_at_end (b->fn, ir_body (loop));
  b = &body;

  ir_node *guess = ir_carried (loop, 0);
  ir_node *old = ir_resize (b, IR_ZEXT, bits,
                            ir_binary (b, IR_LSHR, guess, place.shift));
  *ir_next (loop, 1) = make_bitcast (b, atomic->type, old);
  ir_node *fresh
      = make_bitcast (b, bits, updated (b, atomic, *ir_next (loop, 1)));
  ir_node *change
      = ir_resize (b, IR_ZEXT, word, ir_binary (b, IR_XOR, old, fresh));
  change = ir_binary (b, IR_SHL, change, place.shift);
  *ir_next (loop, 0) = make_atomic (
      b, IR_EQ, place.word, ir_binary (b, IR_XOR, guess, change), guess);
  set_go_on (loop, ir_binary (b, IR_NE, *ir_next (loop, 0), guess));
  return loop->results.items[1];
}

/* The GPU's own sum of floats flushes subnormal numbers.  That cannot matter
   once the addend is 2^-101: no sum is then subnormal, and none that is added
   to it changes it.  */
static ir_node *
add_without_flushing (ir_builder *b, const ir_node *atomic)
{
  ir_node *value = ir_operand (atomic, 1);
  ir_node *size = ir_unary (b, IR_FABS, value);
  ir_node *branch
      = ir_if (b, ir_binary (b, IR_FLT, size,
                             ir_const_float (b->fn, IR_F32, 0x1p-101L)));
  ir_builder tiny = in_arm (b, branch, 0), large = in_arm (b, branch, 1);
  ir_node *careful = update_by_swapping (&tiny, atomic);
  ir_node *quick
      = make_atomic (&large, IR_ADD, ir_operand (atomic, 0), value, NULL);
  return ir_merge (b->fn, branch, careful, quick);
}

/* No other thread can reach a local.  */
static ir_node *
update_plainly (ir_builder *b, const ir_node *atomic)
{
  ir_node *old = ir_load (b, atomic->type, ir_operand (atomic, 0));
  if (atomic->imm != IR_LOAD)
    ir_store (b, ir_operand (atomic, 0), updated (b, atomic, old));
  return old;
}

static ir_node *
swap_bits (ir_builder *b, const ir_node *atomic)
{
  ir_type bits = integer_like (atomic->type);
  ir_node *value = make_bitcast (b, bits, ir_operand (atomic, 1));
  ir_node *old = make_atomic (
      b, (ir_op)atomic->imm, ir_operand (atomic, 0), value,
      atomic->imm == IR_EQ ? make_bitcast (b, bits, ir_operand (atomic, 2))
                           : NULL);
  return make_bitcast (b, atomic->type, old);
}

/* Whether the threads around ATOMIC could tell in what order their accesses
   took effect.  They cannot if all just add to counters, say.  */
static bool
order_shows (rewriter *r, const ir_node *atomic)
{
  IR_FOR_EACH_NESTED (node, ir_body (launch_around (atomic)))
    if (node->op == IR_ATOMIC && !(node->flags & IR_UNORDERED)
        && (ir_map_get (&r->users, node) || node->imm != atomic->imm))
      return true;
  return atomic->imm == IR_STORE || atomic->imm == IR_EQ;
}

static ir_node *
order_by_fences (rewriter *r, const ir_node *atomic)
{
  bool needs_fences = order_shows (r, atomic);
  if (needs_fences)
    make_instruction (r->b, "fence.sc.gpu", IR_VOID, 0, NULL);
  ir_node *copy
      = ir_clone (r->b, atomic, &(ir_map){ .arena = r->b->fn->arena });
  copy->flags |= IR_UNORDERED;
  if (needs_fences)
    make_instruction (r->b, "fence.acq_rel.gpu", IR_VOID, 0, NULL);
  return copy;
}

ir_node *
ptx_expand_atomic (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *pointer = ir_operand (node, 0);
  bool swaps = node->imm == IR_STORE || node->imm == IR_EQ;
  if (pointer_base (pointer)->op == IR_LOCAL)
    return update_plainly (b, node);
  if (!(node->flags & IR_UNORDERED))
    return order_by_fences (r, node);
  if (node->imm == IR_LOAD)
    return NULL;
  if (ir_bits (node->type) < 32 || node->imm == IR_FMIN
      || node->imm == IR_FMAX)
    return update_by_swapping (b, node);
  if (swaps && !ir_is_int (node->type))
    return swap_bits (b, node);
  if (node->imm == IR_SUB)
    return make_atomic (b, IR_ADD, pointer,
                        ir_binary (b, IR_SUB, ir_const (b->fn, node->type, 0),
                                   ir_operand (node, 1)),
                        NULL);
  if (node->imm == IR_FADD && node->type == IR_F32
      && !(node->flags & IR_RELAXED))
    return add_without_flushing (b, node);
  return NULL;
}

/* Exchanges move 32 bits at a time.  */
ir_node *
ptx_expand_exchange (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0), *lane = ir_operand (node, 1);
  if (node->type == IR_BOOL || node->type == IR_F16)
    {
      ir_type bits = node->type == IR_F16 ? IR_I16 : IR_BOOL;
      value = ir_convert (b, IR_ZEXT, IR_I32, make_bitcast (b, bits, value));
      value = IR_EMIT (b, IR_EXCHANGE, IR_I32, value, lane);
      return make_bitcast (b, node->type,
                           ir_convert (b, IR_TRUNC, bits, value));
    }
  if (ir_bits (node->type) <= 32)
    return NULL;
  ir_type type = vector_of_size (IR_I32, ir_bytes (node->type));
  ir_node *words = make_bitcast (b, type, value), *moved[4];
  for (unsigned i = 0; i < ir_lanes (type); i++)
    moved[i] = IR_EMIT (b, IR_EXCHANGE, IR_I32, make_lane (b, words, i), lane);
  return make_bitcast (b, node->type,
                       ir_emit (b, IR_BUILD, type, ir_lanes (type), moved));
}
