/* Running one step on a nest in the text form.
   SPDX-License-Identifier: GPL-3.0-or-later

   The nest is read afresh from the IR for each step, so the text that one
   prints is all that the next can know.  */

#include "driver/davit-opt/nest.h"

#include <error.h>
#include <stdlib.h>

#include "driver/compile.h"
#include "loop/analysis/dependence.h"

/* Makes the uses of VALUE after VERSION uses of a result of that.  */
static void
pass_out (ir_function *fn, ir_node *version, ir_node *value)
{
  ir_node *result = NULL;
  for (ir_node *user = version->next; user;
       user = ir_next_nested (user, version->block))
    VEC_FOR_EACH (operand, user->operands)
      if (*operand == value)
        {
          if (!result)
            result = ir_merge (fn, version, value, ir_undef (fn, value->type));
          *operand = result;
        }
}

static ir_node *
add_version (ir_function *fn)
{
  ir_nodes loops = loops_in (fn->arena, fn->body);
  if (!loops.count)
    error (EXIT_FAILURE, 0, "the function has no loop");
  ir_node *first = loops.items[0], *last = first;
  VEC_FOR_EACH (loop, loops)
    if ((*loop)->block == first->block)
      last = *loop;

  ir_builder b = ir_before (fn, first);
  ir_node *version = ir_if (&b, ir_bool (&b, true));
  version->flags = IR_VERSIONED;
  ir_block *body = version->blocks[0];
  while (last->block != body)
    ir_move_before (version->next, body->last);
  IR_FOR_EACH_NODE (node, body)
    {
      pass_out (fn, version, node);
      VEC_FOR_EACH (result, node->results)
        pass_out (fn, version, *result);
    }
  return version;
}

static ir_node *
find_version (ir_function *fn)
{
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->flags & IR_VERSIONED)
      return node;
  return add_version (fn);
}

nest *
adopt_nest (jit_job *job)
{
  nest *n = ARENA_NEW (job->fn->arena, nest);
  *n = start_nest (job, jit_pipeline (job)->device, false);
  n->version = find_version (job->fn);
  n->splitting = SPLIT_DISTANT;
  n->checks_loads = true;
  for (ir_node *node = n->version->block->first; node != n->version;
       node = node->next)
    if (node->op == IR_GUARD)
      VEC_PUSH (n->arena, n->guards, node);
    else if (node->op == IR_SPECULATIVE_LOAD)
      VEC_PUSH (n->arena, n->speculative_loads, node);
    else if (node->op == IR_SCRATCH)
      n->scratch_buffers++;
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_CHECKED)
      n->failure = ir_operand (node, 2);
  nest_refresh (n);
  return n;
}

const loop_step *
step_for (const jit_job *job, davit_step id)
{
  return shared_steps[id].run ? &shared_steps[id]
                              : find_step (jit_pipeline (job), id);
}

void
run_step_alone (jit_job *job, const loop_step *step)
{
  nest *n = adopt_nest (job);
  if (step->id == DAVIT_STEP_BORDERS || step->id == DAVIT_STEP_MAP)
    run_step (n, SHARED_STEP (FIX_DEPENDENCES));
  run_step (n, step);
  dependence_release (n);
  VEC_FOR_EACH (record, n->gains.log)
    VEC_PUSH (n->arena, job->outcome.log, *record);
  if (n->hopeless.reason)
    {
      job->outcome.declined = true;
      job->outcome.reason = n->hopeless.reason;
    }
}
