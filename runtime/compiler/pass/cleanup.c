/* The scalar passes, as davit-jit runs them before and after the nests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "analysis/alias.h"
#include "pass/libm.h"
#include "pass/link.h"
#include "pass/passes.h"
#include "scalar/float-status.h"
#include "scalar/narrow.h"
#include "scalar/opt.h"

void
prepare_loops (jit_job *job, ir_block *scope)
{
  ir_function *fn = job->fn;
  opt_simplify (fn, scope);
  opt_count_loops (fn, scope);
  if (jit_enabled (job, DAVIT_STEP_UNROLL))
    opt_unroll_small (fn, scope);
  opt_simplify (fn, scope);
  opt_unguard_loops (fn, scope);
  opt_promote_locals (fn, scope);
  opt_simplify (fn, scope);
}

void
jit_prepare (jit_job *job)
{
  prepare_loops (job, job->fn->body);
}

static void
mark_private_stores (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_STORE || node->op == IR_SCATTER)
      {
        const ir_node *base = pointer_base (ir_operand (node, 0));
        if (base->op == IR_LOCAL || base->op == IR_SCRATCH)
          node->flags |= IR_PRIVATE;
      }
}

/* The back end keeps locals on the stack, and one of unknown size that no nest
   has found room for cannot go there.  */
static void
decline_variable_locals (jit_job *job)
{
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (node->op == IR_LOCAL && ir_operand (node, 0)->op != IR_CONST)
      jit_decline (job, DAVIT_REASON_NO_SCRATCH, node);
}

static void
decline_unseen_calls (jit_job *job)
{
  IR_FOR_EACH_NESTED (node, job->fn->body)
    if (node->flags & IR_UNSEEN)
      jit_decline (job, DAVIT_REASON_UNKNOWN_CALL, node);
}

/* Narrows, and adds to the plan the source lines where that was done.  */
static void
narrow (jit_job *job)
{
  ir_function *fn = job->fn;
  ir_nodes narrowed = opt_narrow (fn, fn->body, job->target.vector_bytes);
  VEC_FOR_EACH (node, narrowed)
    if ((*node)->location.line)
      jit_record (job, DAVIT_STEP_NARROW, *node, "narrowed");
}

static void
drop_dead_stores (jit_job *job)
{
  ir_nodes stores = opt_find_dead_stores (job->fn);
  VEC_FOR_EACH (store, stores)
    {
      jit_record (job, DAVIT_STEP_DEAD_ARRAYS, *store, "not stored");
      ir_remove (*store);
    }
}

void
jit_clean_up (jit_job *job)
{
  ir_function *fn = job->fn;
  if (jit_enabled (job, DAVIT_STEP_DEAD_ARRAYS))
    drop_dead_stores (job);
  opt_simplify (fn, fn->body);
  if (jit_enabled (job, DAVIT_STEP_NARROW))
    narrow (job);
  /* Narrowed, their lanes would keep changing width.  */
  expand_routines (job);
  if (jit_enabled (job, DAVIT_STEP_SINCOS))
    join_sines_and_cosines (job);
  if (jit_enabled (job, DAVIT_STEP_SPECIAL_ARGUMENTS))
    divert_special_arguments (job);
  if (jit_enabled (job, DAVIT_STEP_DIVIDE))
    opt_expand_divisions (fn, fn->body);
  opt_hoist_invariants (fn, fn->body);
  opt_simplify (fn, fn->body);
  opt_free_exits (fn, fn->body);
  spill_passed_values (fn);
  status_set_errno (fn);
  mark_private_stores (fn);
  decline_variable_locals (job);
  decline_unseen_calls (job);
}
