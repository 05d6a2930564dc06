/* Choosing x86 instructions that cut, join and narrow vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/x86/x86.h"

#include "analysis/edit.h"

/* The ending of `vinsertf' and `vextractf' for a PART of a register.  */
static const char *
part_name (const rewriter *r, ir_type part)
{
  if (r->target->isa < CPU_AVX512)
    return "128";
  return ir_bytes (part) == BLOCK_BYTES ? "32x4" : "64x4";
}

static ir_node *
extract (rewriter *r, const ir_node *node)
{
  ir_node *whole = ir_operand (node, 0);
  if (!node->imm || !ir_is_vector (node->type)
      || ir_bytes (whole->type) <= BLOCK_BYTES)
    return NULL;
  ir_type part = vector_of_size (node->type, register_bytes (node->type));
  unsigned number = (unsigned)node->imm / ir_lanes (part);
  ir_node *value
      = number ? X86_MACHINE (r, part,
                              X86_TEXT (r, "=v v:vextractf%s $%u, %%1, %%0",
                                        part_name (r, part), number),
                              whole)
               : make_recast (r->b, part, whole);
  return ir_extract (r->b, value, (unsigned)node->imm % ir_lanes (part),
                     ir_lanes (node->type));
}

/* A TYPE that starts as WHOLE, with PART as its part NUMBER.  */
static ir_node *
insert (rewriter *r, ir_type type, ir_node *whole, ir_node *part,
        unsigned number)
{
  return X86_MACHINE (r, type,
                      X86_TEXT (r, "=v v vm:vinsertf%s $%u, %%2, %%%c1, %%0",
                                part_name (r, part->type), number,
                                ir_bytes (type) == 32 ? 't' : 'g'),
                      whole, part);
}

static ir_node *
concat (rewriter *r, const ir_node *node)
{
  ir_node *low = ir_operand (node, 0), *high = ir_operand (node, 1);
  if (ir_bytes (low->type) < BLOCK_BYTES)
    return NULL;
  /* Inserting from memory leaves the shuffle unit free.  */
  if (ir_bytes (node->type) == MAX_REGISTER_BYTES && high->op == IR_CONCAT
      && ir_operand (high, 0)->op == IR_LOAD)
    return insert (r, node->type,
                   insert (r, node->type, low, ir_operand (high, 0), 2),
                   ir_operand (high, 1), 3);
  return insert (r, node->type, low, high, 1);
}

/* A block of narrow lanes, inserted one by one.  That is half as long as
   GCC's way, and takes each straight from memory.  */
static ir_node *
build_block (rewriter *r, ir_type type, ir_node *const *lanes)
{
  ir_node *block = ir_const (r->b->fn, type, 0);
  const char *form = r->target->isa >= CPU_AVX2
                         ? "=v v rm:vpinsr%c $%u, %%k2, %%1, %%0"
                         : "=v 0 rm:pinsr%c $%u, %%k2, %%0";
  for (unsigned i = 0; i < ir_lanes (type); i++)
    block = X86_MACHINE (r, type,
                         X86_TEXT (r, form, x86_letter (ir_bits (type)), i),
                         block, lanes[i]);
  return block;
}

static ir_node *
build_run (rewriter *r, ir_type type, ir_node *const *lanes)
{
  if (ir_bytes (type) <= BLOCK_BYTES)
    return build_block (r, type, lanes);
  ir_type half = ir_vector (type, ir_lanes (type) / 2);
  ir_node *low = build_run (r, half, lanes);
  return IR_EMIT (r->b, IR_CONCAT, type, low,
                  build_run (r, half, lanes + ir_lanes (half)));
}

static ir_node *
build (rewriter *r, const ir_node *node)
{
  if (ir_bits (node->type) > 16 || r->target->isa < CPU_SSE4
      || is_constant (node))
    return NULL;
  return build_run (r, node->type, node->operands.items);
}

/* Narrowing.  x86 packs two registers into one of half the width, saturating,
   and each block of 16 bytes by itself.  */

/* VALUE without a clamp to [LOWER, UPPER] that saturation does anyway.  */
static ir_node *
without_clamp (ir_node *value, ir_int lower, ir_int upper)
{
  while (
      (value->op == IR_SMAX && ir_is_const (ir_operand (value, 1), lower))
      || (value->op == IR_SMIN && ir_is_const (ir_operand (value, 1), upper)))
    value = ir_operand (value, 0);
  return value;
}

/* VALUE, of at most 32 bits, made so that saturating gives what PACK asks
   for.  */
static ir_node *
ready_to_saturate (ir_builder *b, const ir_node *pack, ir_node *value,
                   bool as_signed)
{
  ir_int half = sign_bit (pack->type);
  if (pack->flags & (as_signed ? IR_NSW : IR_NUW))
    return as_signed ? without_clamp (value, -half, half - 1)
                     : without_clamp (value, 0, 2 * half - 1);
  if (!as_signed)
    return ir_binary_imm (b, IR_AND, value, 2 * half - 1);
  unsigned spare = ir_bits (value->type) - ir_bits (pack->type);
  return ir_binary_imm (b, IR_ASHR, ir_binary_imm (b, IR_SHL, value, spare),
                        spare);
}

/* Packs the COUNT registers PARTS in pairs.  Returns how many that leaves.  */
static unsigned
pack_pairs (rewriter *r, ir_node **parts, unsigned count, const char *mnemonic,
            int immediate)
{
  ir_type type = vector_of_size (ir_int_type (ir_bits (parts[0]->type) / 2),
                                 register_bytes (parts[0]->type));
  for (unsigned i = 0; i < count; i += 2)
    parts[i / 2] = x86_binary (r, type, mnemonic, immediate, parts[i],
                               parts[count > 1 ? i + 1 : i]);
  return (count + 1) / 2;
}

/* PACK's lanes, with the blocks of its operands interleaved.  */
static ir_node *
pack_blocks (rewriter *r, const ir_node *pack)
{
  enum
  {
    EVEN_LANES = 0x88
  };
  ir_node *parts[8] = { 0 };
  unsigned count = pack->operands.count, bits = ir_bits (pack->type);
  for (unsigned i = 0; i < count; i++)
    parts[i] = ir_operand (pack, i);
  if (ir_bits (ir_operand (pack, 0)->type) == 64)
    count = pack_pairs (r, parts, count, "shufps", EVEN_LANES);
  if (bits == 32)
    return parts[0];

  bool as_signed
      = pack->flags & IR_NSW || (bits == 16 && r->target->isa < CPU_SSE4);
  for (unsigned i = 0; i < count; i++)
    parts[i] = ready_to_saturate (r->b, pack, parts[i], as_signed);
  if (ir_bits (parts[0]->type) == 32)
    count = pack_pairs (r, parts, count,
                        as_signed || bits == 8 ? "packssdw" : "packusdw",
                        X86_NO_IMMEDIATE);
  if (bits == 8)
    pack_pairs (r, parts, count, as_signed ? "packsswb" : "packuswb",
                X86_NO_IMMEDIATE);
  return parts[0];
}

static ir_node *
pack (rewriter *r, const ir_node *node)
{
  ir_node *first = ir_operand (node, 0);
  unsigned from = ir_bits (first->type), to = ir_bits (node->type);
  if (r->target->isa == CPU_AVX512 && node->operands.count == 1)
    return x86_unary (
        r, node->type,
        X86_TEXT (r, "pmov%c%c", x86_letter (from), x86_letter (to)),
        X86_NO_IMMEDIATE, first);
  /* One permutation of two registers does it.  */
  if (r->target->isa == CPU_AVX512 && from == 2 * to && to > 8)
    return NULL;

  ir_node *packed = pack_blocks (r, node);
  unsigned width = ir_lanes (first->type), per_block = 8 * BLOCK_BYTES / from;
  int picks[MAX_REGISTER_BYTES];
  for (unsigned i = 0; i < ir_lanes (node->type); i++)
    picks[i] = (int)(i % width / per_block * (8 * BLOCK_BYTES / to)
                     + i / width * per_block + i % width % per_block);
  return ir_shuffle (r->b, ir_lanes (node->type), picks, 1, &packed);
}

ir_node *
x86_select_move (rewriter *r, ir_node *node)
{
  switch (node->op)
    {
    case IR_EXTRACT:
      return extract (r, node);
    case IR_BUILD:
      return build (r, node);
    case IR_CONCAT:
      return concat (r, node);
    case IR_PACK:
      return pack (r, node);
    case IR_SHUFFLE:
      return x86_shuffle (r, node);
    default:
      return NULL;
    }
}
