/* Choosing x86 instructions for masked and indexed accesses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/cpu/x86/x86.h"

static ir_node *
masked_access (rewriter *r, const ir_node *access)
{
  ir_type type = ir_access_type (access);
  ir_node *mask = ir_access_mask (access);
  bool is_load = access->op == IR_LOAD,
       is_short = ir_bytes (type) < BLOCK_BYTES;
  unsigned narrowest = r->target->masked_element_bytes;
  if (!narrowest || ir_bits (type) < 8 * narrowest
      || ((is_short || access->flags & IR_OWNED) && !has_mask_registers (r)))
    return NULL;

  const char *code;
  if (has_mask_registers (r))
    {
      /* The instruction reads a bit for each lane of the whole register.  */
      if (is_short)
        mask = make_recast (
            r->b, ir_vector (IR_BOOL, 8 * BLOCK_BYTES / ir_bits (type)),
            make_mask_bits (r->b, mask));
      code = X86_TEXT (r,
                       is_load ? "=v m Yk:vmovdqu%u %%1, %%0%%{%%2%%}%%{z%%}"
                               : "+m Yk v:vmovdqu%u %%2, %%0%%{%%1%%}",
                       ir_bits (type));
    }
  else
    {
      mask = mask_lanes (mask);
      code = is_load ? "=x m x:vmaskmovps %1, %2, %0"
                     : "+m x x:vmaskmovps %2, %1, %0";
    }
  ir_node *pointer = ir_operand (access, 0);
  ir_node *node = is_load
                      ? IR_EMIT (r->b, IR_MACHINE_LOAD, type, pointer, mask)
                      : IR_EMIT (r->b, IR_MACHINE_STORE, IR_VOID, pointer,
                                 mask, ir_operand (access, 1));
  node->bytes = ir_bytes (type);
  return x86_code (code, node);
}

/* The instruction clears its mask as it goes, and leaves the lanes that were
   off as they were.  */
static ir_node *
indexed_access (rewriter *r, const ir_node *access)
{
  ir_builder *b = r->b;
  ir_type type = ir_access_type (access);
  ir_node *base = ir_operand (access, 0), *offsets = ir_operand (access, 1);
  ir_node *mask = ir_access_mask (access);
  if (!mask)
    mask = ir_const (b->fn, ir_vector (IR_BOOL, ir_lanes (type)), 1);

  const char *name = X86_TEXT (r, "vp%s%c%c", ir_ops[access->op].name,
                               x86_letter (ir_bits (offsets->type)),
                               x86_letter (ir_bits (type)));
  int scale = (int)access->imm;
  if (access->op == IR_SCATTER)
    return x86_code (
        X86_TEXT (r, "+Yk r v v:%s %%3, (%%1,%%2,%d)%%{%%0%%}", name, scale),
        IR_EMIT (b, IR_MACHINE_STORE, IR_VOID, mask, base, offsets,
                 ir_operand (access, 2)));
  return x86_code (
      X86_TEXT (
          r,
          "=&v +Yk r v:vpxord %%x0, %%x0, %%x0; %s (%%2,%%3,%d), %%0%%{%%1%%}",
          name, scale),
      IR_EMIT (b, IR_MACHINE_LOAD, type, mask, base, offsets));
}

ir_node *
x86_select_access (rewriter *r, ir_node *node)
{
  if (node->op == IR_GATHER || node->op == IR_SCATTER)
    return indexed_access (r, node);
  return ir_access_mask (node) ? masked_access (r, node) : NULL;
}
