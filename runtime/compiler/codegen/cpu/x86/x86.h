/* Writing x86 instructions as `machine' nodes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_CODEGEN_CPU_X86_X86_H
#define DAVIT_CODEGEN_CPU_X86_X86_H

#include "codegen/cpu/select.h"

enum
{
  X86_NO_IMMEDIATE = -1
};

static inline bool
has_mask_registers (const rewriter *r)
{
  return r->target->isa == CPU_AVX512;
}

/* Text in the function's arena.  */
#define X86_TEXT(r, ...) arena_printf ((r)->b->fn->arena, __VA_ARGS__)

/* Gives NODE its CODE; see `machine' in ops.def.  */
static inline ir_node *
x86_code (const char *code, ir_node *node)
{
  node->name = code;
  return node;
}

#define X86_MACHINE(r, type, code, ...)                                       \
  x86_code (code, IR_EMIT ((r)->b, IR_MACHINE, type, __VA_ARGS__))

/* The instruction MNEMONIC, which is spelt as in SSE, in the target's own
   encoding.  The operands are in Intel's order.  */
ir_node *x86_unary (rewriter *, ir_type, const char *mnemonic, int immediate,
                    ir_node *);
ir_node *x86_binary (rewriter *, ir_type, const char *mnemonic, int immediate,
                     ir_node *, ir_node *);

/* The letter for integers of BITS: b, w, d or q.  */
static inline char
x86_letter (unsigned bits)
{
  return "bwdq"[__builtin_ctz (bits / 8)];
}

/* STEM with the ending for TYPE: "minps", "pabsw".  */
const char *x86_mnemonic (rewriter *, const char *stem, ir_type type);

/* With AVX-512, IF_TRUE in the lanes of BITS that MASK has, else IF_FALSE.  */
ir_node *x86_blend_by_mask (rewriter *, unsigned bits, ir_node *mask,
                            ir_node *if_true, ir_node *if_false);

/* A `shuffle' in instructions; null if SSE2 has too few.  */
ir_node *x86_shuffle (rewriter *, const ir_node *);

/* A `trunc' of a rounded or clamped sum, on x86.  */
ir_node *x86_narrow_sum (rewriter *, const ir_node *);

#endif
