/* Whether linking could gain, judged ahead of time.
   SPDX-License-Identifier: GPL-3.0-or-later

   Most calls in loops push on a stack, or write to a stream.  A guard for
   each, and the IR of each callee, would only make programs larger.  So the
   two sides go by the looks of the call: it computes with floats, or from
   numbers alone, or on its own part of an array.  */

#include "outline/calls.h"

#include "analysis/alias.h"
#include "analysis/libc.h"
#include "analysis/premise.h"
#include "analysis/slice.h"
#include "analysis/work.h"
#include "outline/cycle.h"

enum
{
  MAX_BARE_CALLS = 2,
  ARITHMETIC_A_CALL = 2
};

/* Whether TEST, in LOOP, follows from counters and invariants alone, so that a
   guard might settle it.  */
static bool
is_only_checked (arena *memory, ir_node *test, const ir_node *loop)
{
  node_set slice = { .arena = memory };
  add_slice (&slice, test, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (&slice, node)
        && (ir_is_float (node->type) || node->op == IR_WHILE
            || node->op == IR_LOAD
            || (node->op == IR_CALL
                && libc_function_of (node)->kind != LIBC_ALLOCATES)))
      return false;
  return true;
}

/* Whether it could be that CALL is never reached.  */
static bool
may_be_ruled_out (arena *memory, const ir_node *call, const ir_node *loop)
{
  const ir_node *up = ir_parent (call);
  return up->op == IR_IF && !decides_loop (up)
         && is_only_checked (memory, ir_operand (up, 0), loop);
}

static bool
has_own_part (const node_set *varying, ir_node *pointer)
{
  const ir_node *base = pointer_base (pointer);
  return base->op == IR_LOCAL
         || (set_has (varying, pointer) && base->op != IR_LOAD);
}

static bool
looks_like_a_map (const node_set *varying, const ir_node *call)
{
  bool has_floats = ir_is_float (call->type), varies = false, has_part = false,
       has_whole = false;
  for (unsigned i = 1; i < call->operands.count; i++)
    {
      ir_node *argument = ir_operand (call, i);
      has_floats |= ir_is_float (argument->type);
      varies |= set_has (varying, argument) || argument->op == IR_LOCAL;
      if (argument->type == IR_PTR)
        *(has_own_part (varying, argument) ? &has_part : &has_whole) = true;
    }
  if (has_floats)
    return varies || call->type != IR_VOID;
  return varies && (has_part || (call->type != IR_VOID && !has_whole));
}

/* Whether CALL stands beside LOOP's inner loops, is told only how far that has
   come, and gives nothing back.  */
static bool
looks_like_a_report (arena *memory, const ir_node *loop, const ir_node *call)
{
  bool is_report = call->type == IR_VOID && call->operands.count > 1
                   && ir_loop_around (call) == loop && !is_innermost (loop);
  for (unsigned i = 1; is_report && i < call->operands.count; i++)
    is_report = is_only_checked (memory, ir_operand (call, i), loop);
  return is_report;
}

/* What may differ from one run of an innermost body to the next.  */
static node_set
varying_inside (arena *memory, const ir_node *loop)
{
  node_set varying = varying_in (memory, loop);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_FOR)
      set_add (&varying, ir_counter (node));
    else if (node->op == IR_CALL)
      set_add (&varying, node);
  spread_taint (&varying, ir_body (loop));
  return varying;
}

bool
calls_look_promising (arena *memory, const ir_node *loop, bool inner_gains)
{
  if (!ir_has_flags_inside (ir_body (loop), IR_UNSEEN))
    return true;
  node_set varying = varying_inside (memory, loop);
  int blocks = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      libc_kind kind = libc_function_of (node)->kind;
      blocks += (kind == LIBC_ALLOCATES) - (kind == LIBC_FREES);
      if (!(node->flags & IR_UNSEEN) || may_be_ruled_out (memory, node, loop))
        continue;
      if (blocks < 0
          || (kind ? kind == LIBC_ORDERED && inner_gains
                   : !looks_like_a_map (&varying, node)
                         && (inner_gains
                             || !looks_like_a_report (memory, loop, node))))
        return false;
    }
  return blocks == 0;
}

/* A function that changes what is the same for each caller orders its calls.
   One that does little but call others is glue, and no loop's work.  */
bool
is_worth_linking (const ir_function *fn, bool shows_progress)
{
  bool computes = false, stores = false, moves = false;
  unsigned calls = 0, arithmetic = 0;
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      const ir_node *up = ir_parent (node);
      if (node->flags & IR_UNSEEN && ir_operand (node, 0)->op == IR_UNDEF
          && (!up || up->op != IR_IF))
        return false;
      computes |= ir_is_float (node->type);
      calls += node->flags & IR_UNSEEN && ir_operand (node, 0)->op != IR_UNDEF;
      arithmetic += node->op == IR_MUL
                        ? work_of (node) != 0
                        : ir_is_float (node->type) && node->op != IR_INPUT
                              && node->op != IR_LOAD;
      stores |= node->op == IR_STORE || node->flags & IR_UNSEEN;
      moves |= node->op == IR_STORE && ir_operand (node, 1)->type == IR_PTR;
      moves |= node->op == IR_STORE
               && ir_is_input_with (pointer_base (ir_operand (node, 0)),
                                    IR_OBJECT);
    }
  return shows_progress
         || (calls <= MAX_BARE_CALLS + arithmetic / ARITHMETIC_A_CALL
             && (computes || !stores || !moves));
}
