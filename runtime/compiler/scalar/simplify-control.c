/* Rules for branches and loops that need no more than ranges, and for the
   values that flow through them.
   SPDX-License-Identifier: GPL-3.0-or-later

     r, s = if c { ...; yield true, x }          if c { ... }
            else { yield false, x }        =>    r = c, s = x

   A node that is replaced keeps its yields and results until dead code is
   removed, so that the analyses can still read it through stale operands.  */

#include "analysis/linear.h"
#include "scalar/simplify.h"

static void
replace (simplifier *self, const ir_node *old, ir_node *replacement)
{
  if (!ir_map_get (&self->replaced, old))
    edit_replace (&self->replaced, old, replacement);
}

/* Dissolving.  What is put in a node's place is yet to be simplified.  */

static decision
decided_by_outer_branch (const ir_node *branch)
{
  const ir_node *outer = ir_parent (branch);
  if (!outer || outer->op != IR_IF)
    return NOT_KNOWN;
  premises known;
  premises_of_arm (&known, outer, branch->block != outer->blocks[0]);
  return premises_decide (&known, ir_operand (branch, 0));
}

static bool
dissolve_branch (simplifier *self, ir_node *branch)
{
  ir_node *test = ir_operand (branch, 0);
  value_range truth = range_here (self, test);
  decision taken = truth.lower == truth.upper || test->op == IR_UNDEF
                       ? (decision)truth.lower
                       : decided_by_outer_branch (branch);
  if (taken == NOT_KNOWN)
    return false;
  unsigned arm = taken == KNOWN_FALSE;
  edit_move_contents (branch->blocks[arm], branch);
  VEC_FOR_EACH (result, branch->results)
    replace (self, *result, arm_value (*result, arm));
  return true;
}

static bool
runs_at_most_once (simplifier *self, const ir_node *loop)
{
  if (ir_is_const (ir_go_on (loop), false))
    return true;
  if (loop->op != IR_FOR)
    return false;
  linear_form span;
  if (linear_difference (ir_upper (loop), ir_lower (loop), &span)
      && span.count == 0 && span.exact)
    return span.constant <= loop->imm;
  return range_here (self, ir_upper (loop)).upper
             - range_here (self, ir_lower (loop)).lower
         <= loop->imm;
}

/* Puts the body of LOOP under an `if'.  */
static void
run_once (simplifier *self, ir_node *loop)
{
  ir_node *runs = ir_bool (&self->at, true);
  if (loop->op == IR_FOR)
    {
      runs = ir_binary (&self->at, IR_SLT, ir_lower (loop), ir_upper (loop));
      replace (self, ir_counter (loop), ir_lower (loop));
    }
  ir_node *branch = ir_if (&self->at, runs);
  edit_move_contents (ir_body (loop), branch->blocks[0]->last);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *initial = *ir_initial (loop, i);
      replace (self, ir_carried (loop, i), initial);
      replace (self, loop->results.items[i],
               ir_merge (self->fn, branch, *ir_next (loop, i), initial));
    }
}

bool
dissolve_control (simplifier *self, ir_node *control)
{
  if (control->op == IR_IF)
    return dissolve_branch (self, control);
  if (control->op == IR_FOR
      && always_holds (self, IR_SLE, ir_upper (control), ir_lower (control)))
    {
      for (unsigned i = 0; i < control->results.count; i++)
        replace (self, control->results.items[i], *ir_initial (control, i));
      return true;
    }
  if (!ir_is_loop (control) || !runs_at_most_once (self, control))
    return false;
  run_once (self, control);
  return true;
}

/* Loops.  */

/* What LOOP yields for carried value INDEX when KNOWN holds.  */
static ir_node *
next_given (simplifier *self, const premises *known, const ir_node *loop,
            unsigned index)
{
  ir_node *next = *ir_next (loop, index);
  decision truth
      = next->type == IR_BOOL ? premises_decide (known, next) : NOT_KNOWN;
  if (truth != NOT_KNOWN)
    return ir_bool (&self->at, truth);
  return premises_resolve (known, next);
}

static void
share_carried (simplifier *self, const ir_node *loop, unsigned index)
{
  for (unsigned i = 0; i < index; i++)
    if (*ir_next (loop, i) == *ir_next (loop, index)
        && *ir_initial (loop, i) == *ir_initial (loop, index))
      {
        replace (self, ir_carried (loop, index), ir_carried (loop, i));
        replace (self, loop->results.items[index], loop->results.items[i]);
        return;
      }
}

void
simplify_carried (simplifier *self, ir_node *loop)
{
  premises going_on;
  premises_from (&going_on, ir_go_on (loop), true);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *carried = ir_carried (loop, i),
              *initial = *ir_initial (loop, i);
      ir_node *next = next_given (self, &going_on, loop, i);
      if (next == carried || next == initial || next->op == IR_UNDEF)
        replace (self, carried, initial);
      else
        share_carried (self, loop, i);
    }
}

static void
simplify_for_results (simplifier *self, ir_node *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    if (!ir_is_inside (*ir_next (loop, i), loop))
      {
        ir_node *runs
            = make_binary (self, IR_SLT, ir_lower (loop), ir_upper (loop));
        replace (self, loop->results.items[i],
                 make_select (self, runs, *ir_next (loop, i),
                              *ir_initial (loop, i)));
      }
}

/* A `while' ends only when its yield says so, which may tell its results.
   One that gives the last value of another is often there for nothing else. */
static void
simplify_while_results (simplifier *self, ir_node *loop)
{
  premises leaving;
  premises_from (&leaving, ir_go_on (loop), false);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *last = next_given (self, &leaving, loop, i);
      if (!ir_is_inside (last, loop))
        replace (self, loop->results.items[i], last);
      else if (last->op == IR_ARG && last->block == ir_body (loop)
               && last->imm != i
               && next_given (self, &leaving, loop, (unsigned)last->imm)
                      == last)
        replace (self, loop->results.items[i], loop->results.items[last->imm]);
    }
}

/* Branches.  */

static ir_node *
earlier_twin (const ir_node *result)
{
  for (unsigned i = 0; i < result->imm; i++)
    {
      ir_node *earlier = result->owner->results.items[i];
      if (arm_value (earlier, 0) == arm_value (result, 0)
          && arm_value (earlier, 1) == arm_value (result, 1))
        return earlier;
    }
  return NULL;
}

static void
simplify_branch_results (simplifier *self, ir_node *branch)
{
  VEC_FOR_EACH (result, branch->results)
    {
      ir_node *first = arm_value (*result, 0),
              *second = arm_value (*result, 1);
      if (!ir_is_inside (first, branch) && !ir_is_inside (second, branch))
        replace (self, *result,
                 make_select (self, ir_operand (branch, 0), first, second));
      else if (earlier_twin (*result))
        replace (self, *result, earlier_twin (*result));
    }
}

void
simplify_results (simplifier *self, ir_node *control)
{
  if (control->op == IR_IF)
    simplify_branch_results (self, control);
  else if (control->op == IR_FOR)
    simplify_for_results (self, control);
  else if (control->op == IR_WHILE)
    simplify_while_results (self, control);
}
