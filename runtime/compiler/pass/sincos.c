/* One call of sincos for a scalar sine and cosine of one angle.
   SPDX-License-Identifier: GPL-3.0-or-later

     s = call sin, x              if (rarely either is interposed) the same
     c = call cos, x       =>     else call sincos, x, &s, &c

   GCC does that to the original loops.  The IR has the two apart until here,
   since lanes and GPUs want them so.  */

#include "pass/libm.h"

#include <string.h>

#include "ir/make.h"

/* Whether NODE is a scalar call of STEM or STEMf that may set errno.  */
static bool
is_call_of (const ir_node *node, const char *stem)
{
  return node->op == IR_CALL && (node->flags & (IR_LIBM | IR_PROBE)) == IR_LIBM
         && (node->type == IR_F32 || node->type == IR_F64)
         && !strncmp (node->name, stem, 3)
         && !strcmp (node->name + 3, node->type == IR_F32 ? "f" : "");
}

/* The later call that makes a pair with FIRST; or null.  */
static ir_node *
find_partner (const ir_node *first)
{
  const char *wanted = is_call_of (first, "sin")   ? "cos"
                       : is_call_of (first, "cos") ? "sin"
                                                   : NULL;
  for (ir_node *node = first->next; wanted && node; node = node->next)
    if (is_call_of (node, wanted)
        && ir_operand (node, 1) == ir_operand (first, 1)
        && ir_block_of (ir_operand (node, 0)) != node->block)
      return node;
  return NULL;
}

static ir_node *
is_interposed (ir_builder *b, const ir_node *call)
{
  return ir_binary (b, IR_NE, ir_operand (call, 0),
                    emit_libm_function (b, call->name));
}

static void
join (jit_job *job, ir_node *first, ir_node *second)
{
  ir_builder b = ir_before (job->fn, first);
  ir_node *branch = ir_if (&b, ir_binary (&b, IR_OR, is_interposed (&b, first),
                                          is_interposed (&b, second)));
  branch->flags = IR_RARE;
  ir_builder apart = in_arm (&b, branch, 0), joined = in_arm (&b, branch, 1);
  ir_type type = first->type;
  const char *name = type == IR_F32 ? "sincosf" : "sincos";
  ir_node *sine = IR_EMIT (&joined, IR_LOCAL, IR_PTR, ir_i64 (&b, 16));
  ir_node *cosine = make_offset (&joined, sine, 8);
  IR_EMIT (&joined, IR_CALL, IR_VOID, emit_libm_function (&joined, name),
           ir_operand (first, 1), sine, cosine)
      ->name
      = name;
  ir_node *calls[] = { first, second };
  for (unsigned i = 0; i < 2; i++)
    {
      ir_map copies = { .arena = job->fn->arena };
      ir_node *at = is_call_of (calls[i], "sin") ? sine : cosine;
      ir_replace (calls[i], ir_merge (job->fn, branch,
                                      ir_clone (&apart, calls[i], &copies),
                                      ir_load (&joined, type, at)));
      ir_remove (calls[i]);
    }
  jit_record (job, DAVIT_STEP_SINCOS, branch, "one sincos");
}

void
join_sines_and_cosines (jit_job *job)
{
  if (!is_libm_known (job) || job->signature.flags & DAVIT_SIGNATURE_GPU)
    return;
  ir_nodes calls = { 0 };
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (ir_loop_around (node) && find_partner (node))
      VEC_PUSH (job->fn->arena, calls, node);
  VEC_FOR_EACH (call, calls)
    if ((*call)->block && find_partner (*call))
      join (job, *call, find_partner (*call));
}
