/* Setting a copy of a loop nest under its guards; see nest.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/guard/versioning.h"

#include "loop/guard/checked-loads.h"
#include "pass/specialise.h"
#include "scalar/opt.h"

/* A speculative load that the frame has a hint for is that hint, about which
   the signature knows more.  */
static void
use_hints (nest *n)
{
  VEC_FOR_EACH (speculative, n->speculative_loads)
    {
      ir_builder b = ir_after (n->fn, *speculative);
      ir_node *hint
          = (*speculative)->flags & IR_HINTED
                ? specialised_slot (n->job, &b, (unsigned)(*speculative)->imm,
                                    (*speculative)->type)
                : NULL;
      if (!hint)
        continue;
      ir_replace (*speculative, hint);
      b = ir_before (n->fn, n->version);
      nest_require (n, ir_binary (&b, IR_EQ, *speculative, hint),
                    DAVIT_REASON_SIGNATURE, b.location);
    }
}

/* What is assumed of a speculative load, as of an element of a constant table,
   is checked ahead instead.  The value is then an invariant.  */
static void
check_assumed_loads (nest *n)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_nodes assumptions = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_ASSUME
        && ir_operand (node, 0)->op == IR_SPECULATIVE_LOAD
        && !ir_is_inside (ir_operand (node, 0), n->version))
      VEC_PUSH (n->arena, assumptions, node);
  VEC_FOR_EACH (each, assumptions)
    {
      ir_node *value = ir_operand (*each, 0), *least = ir_operand (*each, 1);
      ir_node *is_above = ir_binary (&b, IR_SLE, least, value);
      ir_node *holds = both (
          &b, is_above, ir_binary (&b, IR_SLE, value, ir_operand (*each, 2)));
      nest_require (n, holds, DAVIT_REASON_SUBSCRIPT, (*each)->location);
      (*each)->operands.items[0] = ir_select (&b, holds, value, least);
      ir_move_before (*each, n->version);
    }
}

ir_node *
open_version (nest *n, ir_node *loop)
{
  ir_function *fn = n->fn;
  ir_builder b = ir_before (fn, loop);
  ir_node *wrapper = ir_if (&b, ir_bool (&b, true));
  b = ir_at_end (fn, wrapper->blocks[0]);
  n->version = ir_if (&b, ir_bool (&b, true));
  n->version->flags = IR_VERSIONED;
  b = ir_at_end (fn, nest_body (n));
  ir_map map = { .arena = n->arena };
  ir_node *copy = ir_clone (&b, loop, &map);
  VEC_FOR_EACH (result, copy->results)
    {
      ir_node *unknown = ir_undef (fn, (*result)->type);
      ir_merge (fn, wrapper, ir_merge (fn, n->version, *result, unknown),
                unknown);
    }

  if (!n->unguarded)
    n->speculative_loads = opt_speculate_invariants (fn, copy);
  IR_FOR_EACH_NODE_SAFE (node, nest_body (n))
    if (node == copy)
      break;
    else
      ir_move_before (node, n->version);
  use_hints (n);
  check_assumed_loads (n);

  nest_prepare (n);
  return wrapper;
}

/* Whether the region may have had an effect by the time that NODE runs.  */
static bool
may_follow_an_effect (const ir_node *node)
{
  for (const ir_node *earlier = node->prev; earlier; earlier = earlier->prev)
    if (ir_nested_traits (earlier) & IR_WRITES || earlier->op == IR_OUTPUT)
      return true;
  const ir_node *up = ir_parent (node);
  return up && (up->op != IR_IF || may_follow_an_effect (up));
}

/* VALUE computed afresh at B from the frame, or null if it needs more.  */
static ir_node *
recompute_from_frame (ir_builder *b, ir_node *value, ir_map *map)
{
  if (value->op == IR_CONST
      || (value->op == IR_INPUT && !ir_is_float (value->type)))
    return value;
  if (value->op == IR_ASSUME)
    return recompute_from_frame (b, ir_operand (value, 0), map);
  if (ir_map_get (map, value) || value->op == IR_INPUT
      || !ir_can_speculate (value))
    return ir_map_get (map, value);
  VEC_FOR_EACH (operand, value->operands)
    {
      ir_node *copy = recompute_from_frame (b, *operand, map);
      if (!copy)
        return NULL;
      ir_map_put (map, *operand, copy);
    }
  return ir_clone (b, value, map);
}

/* A nest that follows a write cannot ask for the wide variant, so its
   CONDITION for narrow indices is also tried before the first write.  */
static void
decline_early_if_wide (ir_function *fn, ir_node *condition)
{
  ir_node *first_effect = fn->body->first;
  while (first_effect->next && first_effect->op != IR_OUTPUT
         && !(ir_nested_traits (first_effect) & IR_WRITES))
    first_effect = first_effect->next;
  ir_builder b = ir_before (fn, first_effect);
  ir_map map = { .arena = fn->arena };
  condition = recompute_from_frame (&b, condition, &map);
  if (!condition)
    return;
  b = ir_at_end (fn, ir_if (&b, condition)->blocks[1]);
  ir_emit (&b, IR_DECLINE, IR_VOID, 0, NULL)->imm = DAVIT_REASON_WIDE_INDEX;
}

/* After the version, does as its slow path does if a checked load has failed.
 */
static void
recover_from_failure (nest *n, const ir_node *loop, bool can_decline)
{
  ir_builder b = ir_after (n->fn, n->version);
  ir_node *branch = ir_if (&b, emit_has_failed (n, &b));
  b = ir_at_end (n->fn, branch->blocks[0]);
  ir_emit (&b, can_decline ? IR_DECLINE : IR_NOTE, IR_VOID, 0, NULL)->imm
      = DAVIT_REASON_OVERLAP;
  if (can_decline)
    return;
  ir_map map = { .arena = n->arena };
  ir_node *copy = ir_clone (&b, loop, &map);
  ir_node **results = branch->block->last->operands.items;
  for (unsigned i = 0; i < copy->results.count; i++)
    results[i] = ir_merge (n->fn, branch, copy->results.items[i], results[i]);
}

void
close_version (nest *n, ir_node *wrapper, ir_node *loop)
{
  ir_function *fn = n->fn;
  bool can_decline
      = n->device->is_transactional || !may_follow_an_effect (wrapper);
  if (n->failure)
    recover_from_failure (n, loop, can_decline);
  n->version->operands.items[0] = nest_requirements (n);
  n->version->flags &= ~(unsigned)IR_VERSIONED;
  ir_block *slow = n->version->blocks[1];
  ir_builder b = ir_at_end (fn, slow);
  VEC_FOR_EACH (guard, n->guards)
    {
      ir_node *condition = ir_operand (*guard, 0);
      davit_reason reason = (davit_reason)(*guard)->imm;
      bool is_last = guard == &n->guards.items[n->guards.count - 1];
      bool declines
          = can_decline
            && !(n->gains.has_levels && davit_reason_is_overlap (reason));
      ir_remove (*guard);
      if (!can_decline && reason == DAVIT_REASON_WIDE_INDEX)
        decline_early_if_wide (fn, condition);
      ir_node *test = is_last ? NULL : ir_if (&b, condition);
      ir_builder failed = test ? ir_at_end (fn, test->blocks[1]) : b;
      if (!n->in_parallel)
        ir_emit (&failed, declines ? IR_DECLINE : IR_NOTE, IR_VOID, 0, NULL)
            ->imm
            = reason;
      b = test ? ir_at_end (fn, test->blocks[0]) : b;
    }

  for (unsigned i = 0; i < loop->results.count; i++)
    ir_replace (loop->results.items[i], wrapper->results.items[i]);
  ir_remove (loop);
  if (can_decline && !n->gains.has_levels)
    return;
  ir_insert (slow, slow->last, loop);
  for (unsigned i = 0; i < loop->results.count; i++)
    slow->last->operands.items[i] = loop->results.items[i];
}
