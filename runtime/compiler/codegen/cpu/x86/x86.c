/* Choosing x86 instructions for arithmetic and conversions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/x86/x86.h"

#include "analysis/fold.h"

static const char *
spell (rewriter *r, const char *mnemonic, int immediate)
{
  const char *prefix = r->target->isa >= CPU_AVX2 ? "v" : "";
  return immediate == X86_NO_IMMEDIATE
             ? X86_TEXT (r, "%s%s", prefix, mnemonic)
             : X86_TEXT (r, "%s%s $%d,", prefix, mnemonic, immediate);
}

/* SSE wants its memory aligned.  From memory, an instruction that narrows
   does not say how much it reads.  */
ir_node *
x86_unary (rewriter *r, ir_type type, const char *mnemonic, int immediate,
           ir_node *value)
{
  bool from_memory = r->target->isa >= CPU_AVX2
                     && ir_bytes (type) >= ir_bytes (value->type);
  return X86_MACHINE (r, type,
                      X86_TEXT (r, "=v %s:%s %%1, %%0",
                                from_memory ? "vm" : "v",
                                spell (r, mnemonic, immediate)),
                      value);
}

ir_node *
x86_binary (rewriter *r, ir_type type, const char *mnemonic, int immediate,
            ir_node *left, ir_node *right)
{
  const char *name = spell (r, mnemonic, immediate);
  return X86_MACHINE (r, type,
                      r->target->isa >= CPU_AVX2
                          ? X86_TEXT (r, "=v v vm:%s %%2, %%1, %%0", name)
                          : X86_TEXT (r, "=v 0 v:%s %%2, %%0", name),
                      left, right);
}

const char *
x86_mnemonic (rewriter *r, const char *stem, ir_type type)
{
  if (ir_is_float (type))
    return X86_TEXT (r, "%sp%c", stem, ir_bits (type) == 32 ? 's' : 'd');
  return X86_TEXT (r, "p%s%c", stem, x86_letter (ir_bits (type)));
}

/* NODE as the instruction MNEMONIC.  */
static ir_node *
directly (rewriter *r, const ir_node *node, const char *mnemonic)
{
  if (node->operands.count == 1)
    return x86_unary (r, node->type, mnemonic, X86_NO_IMMEDIATE,
                      ir_operand (node, 0));
  return x86_binary (r, node->type, mnemonic, X86_NO_IMMEDIATE,
                     ir_operand (node, 0), ir_operand (node, 1));
}

/* Integers.  */

static bool
both_within (rewriter *r, const ir_node *node, ir_int lower, ir_int upper)
{
  return range_within (range_of (r->ranges, ir_operand (node, 0)), lower,
                       upper)
         && range_within (range_of (r->ranges, ir_operand (node, 1)), lower,
                          upper);
}

/* The widest multiplications are the slowest, and often not needed.  GCC
   would take up to four shifts and sums over one by a constant.  */
static ir_node *
multiply (rewriter *r, const ir_node *node)
{
  const ir_node *factor = ir_operand (node, 1);
  unsigned bits = ir_bits (node->type);
  bool has_sse4 = r->target->isa >= CPU_SSE4;
  if (bits == 8
      || (factor->op == IR_CONST && int_is_power_of_two (factor->imm)))
    return NULL;
  if (bits == 16)
    return directly (r, node, "pmullw");
  if (bits == 32 && both_within (r, node, 0, INT16_MAX))
    return directly (r, node, "pmaddwd");
  if (bits == 32)
    return has_sse4 && factor->op == IR_CONST
                   && __builtin_popcountll ((uint64_t)factor->imm) > 2
               ? directly (r, node, "pmulld")
               : NULL;
  if (both_within (r, node, 0, UINT32_MAX))
    return directly (r, node, "pmuludq");
  if (has_sse4 && both_within (r, node, INT32_MIN, INT32_MAX))
    return directly (r, node, "pmuldq");
  return NULL;
}

static ir_node *
multiply_high (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  bool is_signed = node->op == IR_SMULH;
  if (ir_bits (node->type) == 16)
    return directly (r, node, is_signed ? "pmulhw" : "pmulhuw");

  ir_node *left = make_register (b, IR_I64, ir_operand (node, 0));
  ir_node *right = make_register (b, IR_I64, ir_operand (node, 1));
  ir_node *products[2];
  for (unsigned odd = 0; odd < 2; odd++)
    {
      products[odd]
          = x86_binary (r, left->type, is_signed ? "pmuldq" : "pmuludq",
                        X86_NO_IMMEDIATE, left, right);
      left = ir_binary_imm (b, IR_LSHR, left, 32);
      if (!is_uniform (ir_operand (node, 1)))
        right = ir_binary_imm (b, IR_LSHR, right, 32);
    }
  ir_node *even = ir_binary_imm (b, IR_LSHR, products[0], 32);
  ir_node *odd = ir_binary_imm (b, IR_AND, products[1], -((ir_int)1 << 32));
  return make_recast (b, node->type, ir_binary (b, IR_OR, even, odd));
}

/* Looks each nibble up in a table, and adds up the bytes of each lane.  */
static ir_node *
popcount (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *words = make_register (b, IR_I16, ir_operand (node, 0));
  ir_type type = vector_of_size (IR_I8, ir_bytes (words->type));
  int counts[MAX_REGISTER_BYTES];
  for (unsigned i = 0; i < MAX_REGISTER_BYTES; i++)
    counts[i] = __builtin_popcount (i % 16);
  ir_node *table = make_constants (b, type, counts), *halves[2];
  for (unsigned i = 0; i < 2; i++)
    halves[i] = x86_binary (
        r, type, "pshufb", X86_NO_IMMEDIATE, table,
        ir_binary_imm (b, IR_AND, ir_binary_imm (b, IR_LSHR, words, 4 * i),
                       0x0f0f));
  ir_node *sum = ir_binary (b, IR_ADD, halves[0], halves[1]);

  unsigned bits = ir_bits (node->type);
  if (bits == 64)
    sum = x86_binary (r, type, "psadbw", X86_NO_IMMEDIATE, sum,
                      ir_const (b->fn, type, 0));
  if (bits == 16 || bits == 32)
    sum = x86_binary (r, type, "pmaddubsw", X86_NO_IMMEDIATE, sum,
                      ir_const (b->fn, type, 1));
  if (bits == 32)
    sum = x86_binary (r, type, "pmaddwd", X86_NO_IMMEDIATE, sum,
                      ir_const (b->fn, words->type, 1));
  return make_recast (b, node->type, sum);
}

/* x << n | x >> (width - n).  */
static ir_node *
rotate (rewriter *r, const ir_node *node)
{
  unsigned bits = ir_bits (node->type);
  unsigned up = ir_operand (node, 0)->op != IR_SHL;
  const ir_node *left = ir_operand (node, up), *right = ir_operand (node, !up);
  if (r->target->isa < CPU_AVX512 || bits < 32 || left->op != IR_SHL
      || right->op != IR_LSHR || ir_operand (left, 0) != ir_operand (right, 0))
    return NULL;
  const ir_node *count = ir_operand (left, 1);
  if (count->op != IR_CONST || count->imm <= 0 || count->imm >= bits
      || !ir_is_const (ir_operand (right, 1), bits - count->imm))
    return NULL;
  return x86_unary (r, node->type, x86_mnemonic (r, "rol", node->type),
                    (int)count->imm, ir_operand (left, 0));
}

/* Floats.  */

/* How an instruction rounds.  */
enum
{
  DOWN = 1,
  UP = 2,
  TO_ZERO = 3,
  AS_THE_MODE_SAYS = 4,
  QUIETLY = 8
};

static ir_node *
round_floats (rewriter *r, const ir_node *node)
{
  int direction = node->op == IR_FLOOR    ? DOWN
                  : node->op == IR_CEIL   ? UP
                  : node->op == IR_FTRUNC ? TO_ZERO
                                          : AS_THE_MODE_SAYS;
  const char *stem = r->target->isa == CPU_AVX512 ? "rndscale" : "round";
  return x86_unary (r, node->type, x86_mnemonic (r, stem, node->type),
                    direction | QUIETLY, ir_operand (node, 0));
}

/* The result takes the place of an operand, best of one that is made anew
   each time.  */
static ir_node *
fused_multiply_add (rewriter *r, const ir_node *node)
{
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_node *addend = ir_operand (node, 2);
  bool into_addend = ir_block_of (addend) == node->block;
  const char *code = X86_TEXT (
      r, "=v 0 v vm:v%s %%3, %%2, %%0",
      x86_mnemonic (r, into_addend ? "fmadd231" : "fmadd213", node->type));
  if (into_addend)
    return X86_MACHINE (r, node->type, code, addend, left, right);
  return ir_block_of (left) == node->block
             ? X86_MACHINE (r, node->type, code, left, right, addend)
             : X86_MACHINE (r, node->type, code, right, left, addend);
}

/* Dots.  */

static ir_node *
add_dot (rewriter *r, ir_node *sum, const ir_node *dot)
{
  const char *mnemonic = dot->op == IR_BFDOT2 ? "vdpbf16ps"
                         : dot->op == IR_DOT2 ? "vpdpwssd"
                                              : "vpdpbusd";
  return X86_MACHINE (r, dot->type,
                      X86_TEXT (r, "=v 0 v vm:%s%s %%3, %%2, %%0",
                                has_mask_registers (r) ? "" : "%{vex%} ",
                                mnemonic),
                      sum, ir_operand (dot, 0), ir_operand (dot, 1));
}

/* Conversions.  */

static const char *
conversion_name (ir_type type, bool is_unsigned)
{
  static const char *const names[][2]
      = { { "ps", "pd" }, { "dq", "qq" }, { "udq", "uqq" } };
  return names[ir_is_float (type) ? 0 : 1 + is_unsigned][ir_bits (type) == 64];
}

static ir_node *
convert (rewriter *r, const ir_node *node)
{
  bool is_unsigned = node->op == IR_UITOF || node->op == IR_FTOUI;
  return directly (
      r, node,
      X86_TEXT (r, "cvt%s%s2%s", ir_is_float (node->type) ? "" : "t",
                conversion_name (ir_operand (node, 0)->type, is_unsigned),
                conversion_name (node->type, is_unsigned)));
}

/* GCC folds a load into an asm only if it fills a register.  */
static ir_node *
extend_at_once (rewriter *r, const ir_node *node)
{
  ir_node *from = ir_operand (node, 0);
  const char *mnemonic = X86_TEXT (
      r, "pmov%cx%c%c", node->op == IR_SEXT ? 's' : 'z',
      x86_letter (ir_bits (from->type)), x86_letter (ir_bits (node->type)));
  if (from->op != IR_LOAD || ir_access_mask (from)
      || !is_only_for (r, from, node) || ir_bytes (from->type) >= BLOCK_BYTES
      || ir_bytes (node->type) < BLOCK_BYTES)
    return directly (r, node, mnemonic);
  ir_builder there = ir_before (r->b->fn, from);
  ir_node *load
      = IR_EMIT (&there, IR_MACHINE_LOAD, node->type, ir_operand (from, 0));
  load->bytes = ir_bytes (from->type);
  return x86_code (
      X86_TEXT (r, "=v m:%s %%1, %%0", spell (r, mnemonic, X86_NO_IMMEDIATE)),
      load);
}

static ir_node *
extend (rewriter *r, const ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *value = ir_operand (node, 0);
  unsigned bits = ir_bits (value->type);
  if (r->target->isa >= CPU_SSE4)
    return extend_at_once (r, node);
  ir_node *upper = node->op == IR_SEXT
                       ? ir_binary_imm (b, IR_ASHR, value, bits - 1)
                       : ir_const (b->fn, value->type, 0);
  ir_type doubled = ir_vector (ir_int_type (2 * bits), ir_lanes (node->type));
  value = x86_binary (
      r, doubled,
      X86_TEXT (r, "punpckl%c%c", x86_letter (bits), x86_letter (2 * bits)),
      X86_NO_IMMEDIATE, value, upper);
  return ir_resize (b, node->op, node->type, value);
}

static ir_node *
select_arithmetic (rewriter *r, const ir_node *node)
{
  static const char *const stems[IR_OP_LIMIT]
      = { [IR_SMIN] = "mins", [IR_SMAX] = "maxs", [IR_UMIN] = "minu",
          [IR_UMAX] = "maxu", [IR_ABS] = "abs",   [IR_CLZ] = "lzcnt",
          [IR_SQRT] = "sqrt" };
  switch (node->op)
    {
    case IR_MUL:
      return multiply (r, node);
    case IR_SMULH:
    case IR_UMULH:
      return multiply_high (r, node);
    case IR_DOT2:
      return directly (r, node, "pmaddwd");
    case IR_USDOT4:
    case IR_BFDOT2:
      return add_dot (r, ir_const (r->b->fn, node->type, 0), node);
    case IR_ADD:
    case IR_FADD:
      return r->target->extensions & CPU_VNNI ? fuse_dot (r, node, add_dot)
                                              : NULL;
    case IR_POPCOUNT:
      return popcount (r, node);
    case IR_OR:
    case IR_XOR:
      return rotate (r, node);
    case IR_FLOOR:
    case IR_CEIL:
    case IR_FTRUNC:
    case IR_RINT:
      return round_floats (r, node);
    case IR_FMA:
      return fused_multiply_add (r, node);
    case IR_SEXT:
    case IR_ZEXT:
      return extend (r, node);
    case IR_SITOF:
    case IR_UITOF:
    case IR_FTOSI:
    case IR_FTOUI:
    case IR_FCONVERT:
      return convert (r, node);
    case IR_FROM_HALF:
      return directly (r, node, "cvtph2ps");
    case IR_TO_HALF:
      return x86_unary (r, node->type, "cvtps2ph", AS_THE_MODE_SAYS,
                        ir_operand (node, 0));
    default:
      return stems[node->op] ? directly (
                 r, node, x86_mnemonic (r, stems[node->op], node->type))
                             : NULL;
    }
}

ir_node *
x86_select (rewriter *r, ir_node *node)
{
  if (node->op == IR_ATOMIC)
    return NULL;
  if (node->op != IR_CALL && ir_traits (node) & (IR_READS | IR_WRITES))
    return x86_select_access (r, node);
  bool has_mask = is_mask (node->type);
  VEC_FOR_EACH (operand, node->operands)
    has_mask |= is_mask ((*operand)->type);
  if (has_mask)
    return x86_select_mask (r, node);
  return ir_ops[node->op].shape == IR_SHAPE_SPECIAL
             ? x86_select_move (r, node)
             : select_arithmetic (r, node);
}
