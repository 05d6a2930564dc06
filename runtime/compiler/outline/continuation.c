/* Choosing where a call may move from the original loops to a variant.
   SPDX-License-Identifier: GPL-3.0-or-later

   The translation starts each outermost loop with a `checkpoint', which lists
   all that the original has at hand there, and which the simplifier keeps up
   to date.  A trial then shows which of those values the rest of the region
   needs, and the stored IR lists only them.  So a continuation has no IR of
   its own; davit-jit makes it from the region's (scalar/resume.c).  */

#include "outline/continuation.h"

#include "analysis/work.h"
#include "ir/build.h"
#include "outline/survey.h"
#include "scalar/count.h"
#include "scalar/float-status.h"
#include "scalar/opt.h"
#include "scalar/resume.h"

enum
{
  /* A poll takes two instructions, and keeps GCC from vectorising its loop. */
  LEAST_ITERATION_WORK = 100,
  /* Less is over before a compile can be.  */
  LEAST_CALL_WORK = 1 << 20
};

static bool
starts_outermost_loop (const ir_node *checkpoint)
{
  const ir_node *loop = ir_parent (checkpoint);
  for (const ir_node *node = checkpoint->prev; node; node = node->prev)
    if (ir_nested_traits (node) & (IR_WRITES | IR_EFFECT))
      return false;
  return loop && loop->op == IR_WHILE && !ir_loop_around (loop);
}

continuations
continuations_detach (ir_function *fn)
{
  continuations found = { 0 };
  ir_nodes checkpoints = { 0 };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_CHECKPOINT)
      VEC_PUSH (fn->arena, checkpoints, node);
  VEC_FOR_EACH (it, checkpoints)
    {
      if (starts_outermost_loop (*it))
        VEC_PUSH (
            fn->arena, found,
            (continuation){ .checkpoint = *it, .loop = ir_parent (*it) });
      ir_remove (*it);
    }
  if (checkpoints.count)
    opt_remove_dead (fn, fn->body);
  return found;
}

/* What is worth a poll.  */

static bool
is_always_short (const ir_function *probe)
{
  IR_FOR_EACH_NODE (node, probe->body)
    if (node->op == IR_OUTPUT && node->imm == SURVEY_WORK_SLOT)
      return ir_operand (node, 0)->op == IR_CONST
             && ir_operand (node, 0)->imm < LEAST_CALL_WORK;
  return false;
}

/* The work of BLOCK, but no more than LEAST_ITERATION_WORK, which is also what
   a loop counts for unless its bounds are constants.  */
static ir_int
capped_work (const ir_block *block)
{
  ir_int work = 0;
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF)
      work += capped_work (node->blocks[0]) + capped_work (node->blocks[1]);
    else if (!ir_is_loop (node))
      work += work_of (node);
    else if (node->op == IR_WHILE || ir_lower (node)->op != IR_CONST
             || ir_upper (node)->op != IR_CONST)
      return LEAST_ITERATION_WORK;
    else if (ir_lower (node)->imm < ir_upper (node)->imm)
      work += (ir_upper (node)->imm - ir_lower (node)->imm)
              * (capped_work (ir_body (node)) + ITERATION_WORK);
  return work < LEAST_ITERATION_WORK ? work : LEAST_ITERATION_WORK;
}

/* Whether the first loop of the source in REST has iterations that dwarf a
   poll.  */
static bool
has_long_iterations (ir_function *rest)
{
  ir_map copies = { .arena = rest->arena };
  ir_function *counted = ir_clone_function (rest, &copies);
  status_ignore_flags (counted);
  opt_simplify (counted, counted->body);
  count_loops_roughly (counted);
  IR_FOR_EACH_NESTED (node, counted->body)
    if (ir_is_loop (node) && !(node->flags & IR_RARE))
      return capped_work (ir_body (node)) == LEAST_ITERATION_WORK;
  return false;
}

/* Choosing.  */

/* The launch has left the hints in the frame, and they do for an estimate.  */
static void
trust_hints (ir_function *fn)
{
  ir_builder b = ir_before (fn, fn->body->first);
  IR_FOR_EACH_NESTED (node, fn->body)
    if (node->op == IR_LOAD && node->flags & IR_HINTED)
      {
        ir_node *hint = ir_emit (&b, IR_INPUT, node->type, 0, NULL);
        hint->imm = node->imm;
        ir_replace (node, hint);
      }
}

/* Gives slots to the INPUTS that stand for the state of IT in REST, and
   returns the checkpoint that lists them.  */
static ir_node *
place_state (ir_function *fn, region_frame *frame, const continuation *it,
             ir_node *const *inputs, unsigned number)
{
  ir_node *checkpoint = ir_node_new (fn, IR_CHECKPOINT, IR_VOID);
  checkpoint->imm = number;
  ir_nodes state = checkpoint_state (fn, it->checkpoint);
  for (unsigned i = 0; i < state.count; i++)
    if (inputs[i])
      {
        inputs[i]->imm = checkpoint_slot (it->checkpoint, i);
        frame_entry *entry = frame_assign_slot (fn->arena, frame, inputs[i]);
        entry->kind = DAVIT_SLOT_STATE;
        entry->checkpoint = number;
        checkpoint_add (fn, checkpoint, state.items[i],
                        (unsigned)inputs[i]->imm);
      }
  return checkpoint;
}

/* Gives the slots of the state their roles, and returns the probe.  */
static ir_function *
survey_rest (ir_function *rest, region_frame *frame)
{
  trust_hints (rest);
  region_survey survey = opt_survey (rest, frame->slots.count, false);
  VEC_FOR_EACH (found, survey.slots)
    if (frame->slots.items[found->slot].kind == DAVIT_SLOT_STATE)
      frame->slots.items[found->slot].roles
          = found->roles | DAVIT_ROLE_DYNAMIC;
  return survey.probe;
}

/* Returns the checkpoint to store for IT, or null if there is to be none.  */
static ir_node *
try_continuation (ir_function *fn, region_frame *frame, continuation *it,
                  unsigned number)
{
  ir_map copies = { .arena = fn->arena };
  ir_function *rest = ir_clone_function (fn, &copies);
  ir_node *loop = ir_map_get (&copies, it->loop);
  ir_nodes state = checkpoint_state (fn, it->checkpoint);
  /* Some have died with the checkpoint.  */
  VEC_FOR_EACH (value, state)
    *value = ir_map_get (&copies, *value) ? ir_mapped (&copies, *value)
                                          : ir_undef (rest, (*value)->type);
  ir_node **inputs = loop ? resume_loop (rest, loop, state) : NULL;
  if (!inputs || !has_long_iterations (rest))
    return NULL;
  ir_node *checkpoint = place_state (fn, frame, it, inputs, number);
  it->probe = survey_rest (rest, frame);
  return checkpoint;
}

continuations
continuations_choose (ir_function *fn, region_frame *frame,
                      continuations offered)
{
  continuations chosen = { 0 };
  ir_nodes checkpoints = { 0 };
  if (is_always_short (frame->probe))
    return chosen;
  VEC_FOR_EACH (it, offered)
    {
      ir_node *checkpoint
          = chosen.count < DAVIT_MAX_CHECKPOINTS
                ? try_continuation (fn, frame, it, chosen.count + 1)
                : NULL;
      if (!checkpoint)
        continue;
      VEC_PUSH (fn->arena, chosen, *it);
      VEC_PUSH (fn->arena, checkpoints, checkpoint);
    }
  frame->checkpoint_count = chosen.count;
  for (unsigned i = 0; i < chosen.count; i++)
    {
      ir_block *body = ir_body (chosen.items[i].loop);
      ir_insert (body, body->first, checkpoints.items[i]);
    }
  return chosen;
}
