/* Fusing products with sums, where the mode allows it, and then putting code
   in place of each call of libm.
   SPDX-License-Identifier: GPL-3.0-or-later

     %p = fmul %a, %b
     %s = fadd %p, %c          =>     %s = fma %a, %b, %c

   ptxas is never left to fuse: the math functions count on each rounding.  */

#include "codegen/ptx/launch.h"
#include "math/math.h"
#include "pass/libm.h"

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

/* The GPU's copy of libm's constants, for the launch around CALL.  */
static ir_node *
find_constants (ir_builder *host, const routine *it, ir_node *base)
{
  size_t member = offsetof (struct davit_device, constants);
  ir_node *address = service_before (host->before, member);
  if (!address)
    address = IR_CALL_SERVICE (
        host, constants,
        make_offset (host, base, (int64_t)it->constants.start),
        ir_i64 (host, (int64_t)it->constants.size));
  return make_bitcast (host, IR_PTR, address);
}

/* An argument that the routine loses sends the whole call to the CPU.  */
static ir_node *
inline_routine (rewriter *r, ir_node *call)
{
  const routine *it = exact_routine (r->job, call);
  jit_record (r->job, DAVIT_STEP_LIFT, call,
              arena_printf (r->b->fn->arena, "%s on the GPU", call->name));
  ir_builder host = ir_before (r->b->fn, launch_around (call));
  ir_node *base = ir_emit (&host, IR_LIBM_BASE, IR_PTR, 0, NULL);
  routine_result result = routine_emit (
      r->b, it, find_constants (&host, it, base), call->operands.items + 1, 0);
  ir_node *branch
      = ir_if (r->b, ir_binary (r->b, IR_OR, result.is_lost,
                                emit_is_interposed (r->b, call, it, base)));
  branch->flags = IR_RARE;
  ir_builder rarely = in_arm (r->b, branch, 0);
  ir_emit (&rarely, IR_DECLINE, IR_VOID, 0, NULL)->imm = DAVIT_REASON_GPU_LIBM;
  return result.value;
}

static ir_node *
inline_call (rewriter *r, ir_node *node)
{
  if (node->op != IR_CALL || !(node->flags & IR_LIBM))
    return NULL;
  if (ir_is_vector (node->type))
    return make_lanewise (r->b, node);
  return node->flags & IR_LIFTED ? inline_routine (r, node)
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
