/* Regrouping each address by the loops that change it.
   SPDX-License-Identifier: GPL-3.0-or-later

                                            %row = ptradd %p, (mul %i, 4)
     for %j ... {                           for %j ... {
       %k = add (add %j, 1), %i       =>      %at = ptradd %row, (mul %j, 4)
       load (ptradd %p, (mul %k, 4))          load (ptradd %at, 4)

   That is a base, a scaled index and a displacement, which one instruction
   takes.  GCC finds it by itself only where the index is a plain counter.  */

#include "analysis/alias.h"
#include "codegen/cpu/cpu.h"
#include "codegen/legalise/rewrite.h"

static ir_node *
scaled (ir_builder *b, linear_term term)
{
  ir_node *value = term.value->type == IR_PTR
                       ? make_bitcast (b, IR_I64, term.value)
                       : ir_resize (b, term.is_unsigned ? IR_ZEXT : IR_SEXT,
                                    IR_I64, term.value);
  return term.scale == 1 ? value
                         : ir_binary_imm (b, IR_MUL, value, term.scale);
}

/* Whether BASE stands in FORM once, and unscaled.  */
static bool
has_base (const linear_form *form, const ir_node *base)
{
  for (unsigned i = 0; i < form->count; i++)
    if (form->terms[i].value == base)
      return form->terms[i].scale == 1;
  return false;
}

/* GCC would merge two `ptradd's into one, inside the loop.  */
static ir_node *
advance_opaquely (ir_builder *b, ir_node *pointer, ir_node *offset)
{
  return make_bitcast (
      b, IR_PTR,
      ir_binary (b, IR_ADD, make_bitcast (b, IR_I64, pointer), offset));
}

/* The sum of FORM, from the terms of the outermost loop to those of the loop
   at INNERMOST.  */
static ir_node *
regroup (ir_builder *b, const linear_form *form, ir_node *base,
         unsigned innermost)
{
  ir_node *pointer = base, *offset = NULL;
  for (unsigned depth = 0; depth <= innermost; depth++)
    {
      for (const linear_term *term = form->terms;
           term < form->terms + form->count; term++)
        if (term->value != base && ir_loop_depth (term->value) == depth)
          offset = offset ? ir_binary (b, IR_ADD, offset, scaled (b, *term))
                          : scaled (b, *term);
      if (offset && depth >= ir_loop_depth (base))
        {
          pointer = depth < innermost
                        ? advance_opaquely (b, pointer, offset)
                        : ir_binary (b, IR_PTRADD, pointer, offset);
          offset = NULL;
        }
    }
  return make_offset (b, pointer, form->constant);
}

static ir_node *
address_rule (rewriter *r, ir_node *node)
{
  if (node->op == IR_CALL || !(ir_traits (node) & (IR_READS | IR_WRITES))
      || !ir_loop_depth (node))
    return NULL;
  ir_node **pointer = &node->operands.items[0],
          *base = pointer_base (*pointer);
  linear_form form = linear_form_of (*pointer);
  if (has_base (&form, base))
    *pointer = regroup (r->b, &form, base, ir_loop_depth (node));
  return NULL;
}

void
cpu_regroup_addresses (jit_job *job)
{
  hoist_legal (job->fn->body);
  rewrite_function (job, address_rule);
  hoist_legal (job->fn->body);
}
