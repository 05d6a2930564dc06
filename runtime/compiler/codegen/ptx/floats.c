/* Fusing products with sums, where the mode allows it, and then putting code
   in place of each call of libm.
   SPDX-License-Identifier: GPL-3.0-or-later

     %p = fmul %a, %b
     %s = fadd %p, %c          =>     %s = fma %a, %b, %c

   ptxas is never left to fuse: the math functions count on each rounding.  */

#include "codegen/ptx/launch.h"
#include "math/math.h"

static ir_node *
fuse (rewriter *r, ir_node *sum)
{
  if ((sum->op != IR_FADD && sum->op != IR_FSUB) || ir_is_half (sum->type))
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *product = ir_operand (sum, i), *other = ir_operand (sum, 1 - i);
      if (product->op != IR_FMUL || !(product->flags & sum->flags & IR_RELAXED)
          || !launch_around (product)
          || ir_map_get (&r->users, product) != sum)
        continue;
      ir_node *factor = ir_operand (product, 0);
      ir_node **subtracted = i ? &factor : &other;
      if (sum->op == IR_FSUB)
        *subtracted = ir_unary (r->b, IR_FNEG, *subtracted);
      return IR_EMIT (r->b, IR_FMA, sum->type, factor, ir_operand (product, 1),
                      other);
    }
  return NULL;
}

static ir_node *
inline_call (rewriter *r, ir_node *node)
{
  if (node->op != IR_CALL || !(node->flags & IR_LIBM))
    return NULL;
  return ir_is_vector (node->type) ? make_lanewise (r->b, node)
                                   : math_expand (r->b, node);
}

void
ptx_lower_floats (jit_job *job)
{
  if (ir_has_flags_inside (job->fn->body, IR_RELAXED))
    ptx_rewrite (job, fuse);
  ptx_rewrite (job, inline_call);
  ptx_tidy (job);
}
