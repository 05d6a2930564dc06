/* Complex functions in terms of real ones, which have routines.
   SPDX-License-Identifier: GPL-3.0-or-later

     cabs (x + iy)     =>     hypot (x, y)
     cexp (x + iy)     =>     exp (x) * cos (y) + i exp (x) * sin (y)

   That is what glibc does with ordinary arguments, which each compile tests.
   Others, and all those of an interposed function, keep their calls.  */

#include "pass/libm.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "ir/make.h"

enum
{
  SAMPLES = 256,
  /* Up to this, neither exp nor a product with it overflows or underflows.  */
  ORDINARY_EXPONENT = 40,
  /* A thunk's operands.  */
  REAL = 1,
  IMAGINARY,
  FUNCTION
};

static const double ordinary_magnitude = 0x1p100;

static bool
libm_agrees (void)
{
  bool agrees = true;
  for (int i = 1; i <= SAMPLES; i++)
    {
      /* GCC is to call each, and not fold them.  */
      volatile double x = ORDINARY_EXPONENT * sin (i), y = tan (i);
      volatile float u = (float)x, v = (float)y;
      agrees &= cabs (CMPLX (x, y)) == hypot (x, y)
                && cabsf (CMPLXF (u, v)) == hypotf (u, v)
                && cexp (CMPLX (x, y))
                       == CMPLX (exp (x) * cos (y), exp (x) * sin (y))
                && cexpf (CMPLXF (u, v))
                       == CMPLXF (expf (u) * cosf (v), expf (u) * sinf (v));
    }
  return agrees;
}

/* The name of the real function STEM in the type of CALL.  */
static const char *
in_type (arena *memory, const char *stem, const ir_node *call)
{
  return arena_printf (memory, call->type == IR_F32 ? "%sf" : "%s", stem);
}

/* SECOND may be null.  */
static ir_node *
call_real (ir_builder *b, const char *stem, ir_node *first, ir_node *second)
{
  const char *name = in_type (b->fn->arena, stem, first);
  ir_node *call
      = ir_emit (b, IR_CALL, first->type, second ? 3 : 2,
                 (ir_node *[]){ emit_libm_function (b, name), first, second });
  call->flags = IR_CONST_CALL | IR_LIBM;
  call->name = name;
  return call;
}

static ir_node *
is_within (ir_builder *b, ir_node *value, double bound)
{
  return ir_binary (b, IR_FLE, ir_unary (b, IR_FABS, value),
                    ir_const_float (b->fn, value->type, bound));
}

/* The plugin's names for the thunks, and the real function that each needs. */
static const struct part
{
  const char *thunk, *function, *stem;
} parts[] = { { "cabs.0", "cabs", "hypot" },
              { "cexp.0", "cexp", "cos" },
              { "cexp.1", "cexp", "sin" } };

static const struct part *
part_of (const ir_node *node)
{
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
    if (node->op == IR_CALL && node->operands.count == FUNCTION + 1
        && node->name && strcmp (node->name, parts[i].thunk) == 0)
      return &parts[i];
  return NULL;
}

static void
expand (jit_job *job, ir_node *call)
{
  ir_builder b = ir_before (job->fn, call);
  const struct part *part = part_of (call);
  bool is_exp = part != parts;
  ir_node *x = ir_operand (call, REAL), *y = ir_operand (call, IMAGINARY);
  ir_node *is_ordinary = ir_binary (
      &b, IR_AND,
      ir_binary (&b, IR_EQ, ir_operand (call, FUNCTION),
                 emit_libm_function (
                     &b, in_type (job->fn->arena, part->function, call))),
      ir_binary (
          &b, IR_AND, is_within (&b, y, ordinary_magnitude),
          is_within (&b, x, is_exp ? ORDINARY_EXPONENT : ordinary_magnitude)));
  /* Those that are not must not set errno.  */
  ir_node *one = ir_const_float (job->fn, call->type, 1);
  x = ir_select (&b, is_ordinary, x, one);
  y = ir_select (&b, is_ordinary, y, one);
  ir_node *value
      = is_exp ? ir_binary (&b, IR_FMUL, call_real (&b, "exp", x, NULL),
                            call_real (&b, part->stem, y, NULL))
               : call_real (&b, part->stem, x, y);
  ir_node *branch = ir_if (&b, ir_not (&b, is_ordinary));
  branch->flags = IR_RARE;
  ir_replace (
      call, ir_merge (job->fn, branch, ir_undef (job->fn, call->type), value));
  ir_move_before (call, branch->blocks[0]->last);
  branch->blocks[0]->last->operands.items[0] = call;
  jit_record (job, DAVIT_STEP_COMPLEX, call, NULL);
}

void
expand_complex_calls (jit_job *job)
{
  ir_nodes calls = { 0 };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (part_of (node))
      VEC_PUSH (job->fn->arena, calls, node);
  if (calls.count && may_use_routines (job)
      && !(job->signature.flags & DAVIT_SIGNATURE_GPU) && libm_agrees ())
    VEC_FOR_EACH (call, calls)
      expand (job, *call);
}
