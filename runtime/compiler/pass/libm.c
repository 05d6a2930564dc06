/* Putting a routine in the place of each exact call of libm on vectors.
   SPDX-License-Identifier: GPL-3.0-or-later

     r = call expf, x     =>     r, lost = <the routine> (x)
                                 if (rarely any lost)
                                   for each lane that is: r = call expf, x

   The function itself sets errno, since a routine loses each argument on which
   it would.  Every lane is lost if the call is not of the very function that
   was lifted.  */

#include "pass/libm.h"

#include <string.h>

#include "ir/make.h"

enum
{
  SMALL_TABLE = 256
};

bool
is_libm_known (const jit_job *job)
{
  uint64_t wanted = job->signature.libm;
  return wanted
         && (wanted == DAVIT_ANY_LIBM || wanted == routine_libm_identity ());
}

/* A routine works out each path for every lane, so it raises flags of its own;
   and GCC would fuse its ops where it may fuse any.  */
bool
may_use_routines (const jit_job *job)
{
  return jit_enabled (job, DAVIT_STEP_LIFT)
         && (job->signature.flags & DAVIT_SIGNATURE_GPU
             || job->target.isa >= CPU_AVX2)
         && !job->may_contract && !jit_keeps_flags (job)
         && !(job->signature.flags & DAVIT_SIGNATURE_FLUSH)
         && is_libm_known (job);
}

static const routine *
find_routine (jit_job *job, const char *name)
{
  VEC_FOR_EACH (known, job->routines)
    if (strcmp ((*known)->name, name) == 0)
      return *known;
  routine *it = ARENA_NEW (job->fn->arena, routine);
  *it = may_use_routines (job) ? routine_lift (job->fn->arena, name)
                               : (routine){ .name = name };
  VEC_PUSH (job->fn->arena, job->routines, it);
  return it;
}

const routine *
exact_routine (jit_job *job, const ir_node *call)
{
  if (call->op != IR_CALL || (call->flags & (IR_LIBM | IR_RELAXED)) != IR_LIBM)
    return NULL;
  const routine *it = find_routine (job, call->name);
  return it->graph && ir_element (call->type) == it->type ? it : NULL;
}

void
mark_lifted_calls (jit_job *job)
{
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (exact_routine (job, node))
      node->flags |= IR_LIFTED;
}

ir_node *
emit_libm_function (ir_builder *b, const char *name)
{
  return make_offset (b, ir_emit (b, IR_LIBM_BASE, IR_PTR, 0, NULL),
                      (int64_t)libm_offset_of (name));
}

ir_node *
emit_is_interposed (ir_builder *b, const ir_node *call, const routine *it,
                    ir_node *base)
{
  return ir_binary (b, IR_NE, ir_operand (call, 0),
                    make_offset (b, base, (int64_t)it->offset));
}

/* Returns RESULT's value with the lost lanes made good.  */
static ir_node *
call_for_lost_lanes (ir_builder *b, const ir_node *call, routine_result result)
{
  ir_type type = ir_element (call->type);
  ir_node *values = ir_spill (b, result.value), *arguments[2];
  ir_node *marks = ir_spill (b, ir_resize (b, IR_SEXT, IR_I8, result.is_lost));
  unsigned count = call->operands.count - 1;
  for (unsigned i = 0; i < count; i++)
    arguments[i] = ir_spill (b, ir_operand (call, i + 1));

  ir_node *loop
      = ir_for (b, ir_i64 (b, 0), ir_i64 (b, ir_lanes (call->type)), 1);
  ir_node *lane = ir_counter (loop);
  ir_builder in = ir_at_end (b->fn, ir_body (loop));
  ir_node *mark = ir_load (&in, IR_I8, ir_index (&in, marks, lane, 1));
  in = in_arm (b, ir_if (&in, ir_binary_imm (&in, IR_NE, mark, 0)), 0);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = ir_load (
        &in, type, ir_index (&in, arguments[i], lane, ir_bytes (type)));
  ir_node *scalar = ir_emit_like (&in, call, type);
  ir_add_operand (b->fn, scalar, ir_operand (call, 0));
  for (unsigned i = 0; i < count; i++)
    ir_add_operand (b->fn, scalar, arguments[i]);
  ir_store (&in, ir_index (&in, values, lane, ir_bytes (type)), scalar);
  return ir_load (b, call->type, values);
}

/* CALL's value by the routine IT, and by the next best where that loses.  */
static ir_node *
emit_call (jit_job *job, ir_builder *b, const ir_node *call, const routine *it,
           ir_node *base)
{
  const routine *whole = exact_routine (job, call);
  routine_result result = routine_emit (
      b, it, make_offset (b, base, (int64_t)it->constants.start),
      call->operands.items + 1,
      cpu_lookup_steps (&job->target, 8, SMALL_TABLE / 8) ? SMALL_TABLE : 0);
  ir_node *is_other = emit_is_interposed (b, call, it, base);
  ir_node *branch = ir_if (
      b, ir_binary (b, IR_OR, is_other, make_any (b, result.is_lost)));
  branch->flags = IR_RARE;
  ir_builder rarely = in_arm (b, branch, 0);
  if (it != whole)
    return ir_merge (b->fn, branch,
                     emit_call (job, &rarely, call, whole, base),
                     result.value);
  result.is_lost
      = ir_binary (&rarely, IR_OR, result.is_lost,
                   ir_splat (&rarely, is_other, ir_lanes (call->type)));
  return ir_merge (b->fn, branch, call_for_lost_lanes (&rarely, call, result),
                   result.value);
}

static void
expand_call (jit_job *job, ir_node *call, ir_node *base)
{
  const routine *it = exact_routine (job, call);
  ir_builder b = ir_before (job->fn, call);
  ir_replace (
      call, emit_call (job, &b, call, it->shortcut ? it->shortcut : it, base));
  ir_remove (call);
}

void
expand_routines (jit_job *job)
{
  ir_function *fn = job->fn;
  ir_nodes calls = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (ir_is_vector (node->type) && !(node->flags & IR_LIFTED)
        && exact_routine (job, node))
      VEC_PUSH (fn->arena, calls, node);
  if (!calls.count)
    return;
  ir_builder start = ir_before (fn, fn->body->first);
  ir_node *base = ir_emit (&start, IR_LIBM_BASE, IR_PTR, 0, NULL);
  VEC_FOR_EACH (call, calls)
    {
      jit_record (job, DAVIT_STEP_LIFT, *call,
                  arena_printf (fn->arena, "%s in lanes", (*call)->name));
      expand_call (job, *call, base);
    }
}
