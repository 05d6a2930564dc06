/* DAVIT_VERIFY: finding two programs of a grid that write one element.
   SPDX-License-Identifier: GPL-3.0-or-later

     <the optimised grid>    =>    for z, y, x: trace next; <the program>
                                   if (trace end) <the optimised grid>

   Optimised code mixes the stores of many programs, so a plain copy of the
   loops runs first.  libdavit sees whose each store is, and then undoes them
   all.  */

#include "abi/variant.h"
#include "ir/build.h"
#include "pass/passes.h"
#include "scalar/opt.h"

enum
{
  GRID_AXES = 3
};

static ir_node *
emit_trace (ir_builder b, enum davit_trace_event event)
{
  ir_node *node = ir_emit (&b, IR_TRACE, IR_I64, 0, NULL);
  node->imm = event;
  return node;
}

/* The loop over a grid's first axis, or null if FN is no grid.  */
static ir_node *
innermost_grid_loop (const ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (ir_is_loop (node) && node->flags & IR_INDEPENDENT
        && ir_loop_depth (node) == GRID_AXES - 1)
      return node;
  return NULL;
}

/* What a foreign function does cannot be undone, and programs that order their
   stores by atomic operations may well share an element.  */
static bool
can_trace (const ir_node *node)
{
  if (node->op == IR_LOCAL)
    return ir_operand (node, 0)->op == IR_CONST;
  if (node->op == IR_ATOMIC)
    return node->flags & IR_UNORDERED;
  return node->op != IR_OUTPUT
         && !(node->op == IR_CALL && ir_traits (node) & IR_WRITES);
}

static void
add_events (ir_function *fn, const ir_node *grid)
{
  emit_trace (ir_before (fn, ir_body (grid)->first), DAVIT_TRACE_NEXT);
  for (ir_node *node = fn->body->first, *next; node; node = next)
    {
      next = ir_next_nested (node, fn->body);
      if (node->op == IR_ATOMIC && node->imm != IR_LOAD)
        emit_trace (ir_before (fn, node), DAVIT_TRACE_ATOMIC);
      else if (node->op == IR_CALL && node->flags & IR_MESSAGE)
        ir_remove (node);
    }
}

void
jit_copy_programs (jit_job *job)
{
  if (!(job->signature.flags & DAVIT_SIGNATURE_VERIFY)
      || !innermost_grid_loop (job->fn))
    return;
  ir_function *copy
      = ir_clone_function (job->fn, &(ir_map){ .arena = job->fn->arena });
  add_events (copy, innermost_grid_loop (copy));
  opt_simplify (copy, copy->body);
  opt_promote_locals (copy, copy->body);
  opt_simplify (copy, copy->body);
  IR_FOR_EACH_NESTED (node, copy->body)
    if (!can_trace (node))
      return;
  job->programs = copy;
}

void
jit_trace_programs (jit_job *job)
{
  if (!job->programs)
    return;
  ir_function *fn = job->fn;
  ir_node *first = fn->body->first;
  ir_builder b = ir_before (fn, first);
  ir_clone_body (&b, job->programs, &(ir_map){ .arena = fn->arena });
  ir_node *if_undone = ir_if (
      &b, ir_binary_imm (&b, IR_NE, emit_trace (b, DAVIT_TRACE_END), 0));
  for (ir_node *node = first, *next; node->op != IR_YIELD; node = next)
    {
      next = node->next;
      ir_move_before (node, node->op == IR_INPUT ? if_undone
                                                 : if_undone->blocks[0]->last);
    }
}
