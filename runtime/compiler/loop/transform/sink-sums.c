/* Taking an ordered sum out of a branch that is nearly always taken.
   SPDX-License-Identifier: GPL-3.0-or-later

     if (i != j) s += f (i, j)     =>     s += i != j ? f (i, j) : -0.0

   To add −0 changes no number.  The terms can then be distributed from the
   sum, as any others are.  A branch that is seldom taken is better skipped. */

#include "analysis/premise.h"
#include "loop/transform/transform.h"

/* A length that must be above this is only kept from a division by zero.  */
static const double tiny = 1e-3;

/* Whether VALUE looks like a distance, or the square of one.  */
static bool
is_length (const ir_node *value)
{
  if (value->op == IR_FADD)
    return is_length (ir_operand (value, 0))
           && is_length (ir_operand (value, 1));
  return value->op == IR_SQRT || value->op == IR_FABS
         || (value->op == IR_FMUL
             && ir_operand (value, 0) == ir_operand (value, 1));
}

static bool
is_nearly_always (const ir_node *test, bool truth)
{
  if (negated_test (test))
    return is_nearly_always (negated_test (test), !truth);
  if (test->op == (truth ? IR_AND : IR_OR))
    return is_nearly_always (ir_operand (test, 0), truth)
           && is_nearly_always (ir_operand (test, 1), truth);
  if (test->op == IR_FLT || test->op == IR_FLE)
    {
      const ir_node *bound = ir_operand (test, !truth);
      return bound->op == IR_CONST && ir_float_value (bound) >= 0
             && ir_float_value (bound) <= tiny
             && is_length (ir_operand (test, truth));
    }
  /* Data is often zero, and a counter seldom.  */
  return test->op == (truth ? IR_NE : IR_EQ)
         && ir_operand (test, 1)->op != IR_CONST;
}

/* Whether only so many operands in LOOP are VALUE.  */
static bool
has_uses (const ir_node *loop, const ir_node *value, unsigned count)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    VEC_FOR_EACH (operand, node->operands)
      count -= *operand == value;
  return !count;
}

static bool
sink_sum (nest *n, ir_node *loop, unsigned index)
{
  ir_node *sum = ir_carried (loop, index), *next = *ir_next (loop, index);
  if (next->op != IR_RESULT || next->owner->op != IR_IF
      || ir_parent (next) != loop || !has_uses (loop, sum, 2)
      || !has_uses (loop, next, 1))
    return false;
  ir_node *branch = next->owner;
  unsigned arm = arm_value (next, 0) == sum;
  ir_node *step = arm_value (next, arm);
  if (arm_value (next, !arm) != sum
      || (step->op != IR_FADD && step->op != IR_FSUB)
      || step->flags & IR_RELAXED || !has_uses (loop, step, 1)
      || !is_nearly_always (ir_operand (branch, 0), arm == 0))
    return false;
  unsigned side = ir_operand (step, 0) == sum;
  if (ir_operand (step, !side) != sum || (step->op == IR_FSUB && !side))
    return false;

  branch->blocks[arm]->last->operands.items[next->imm]
      = ir_operand (step, side);
  branch->blocks[!arm]->last->operands.items[next->imm]
      = ir_const_float (n->fn, sum->type, step->op == IR_FADD ? -0.0 : 0.0);
  step->operands.items[side] = next;
  ir_move_before (step, ir_body (loop)->last);
  *ir_next (loop, index) = step;
  return true;
}

void
sink_sums (nest *n)
{
  /* A sum that starts subnormal would be flushed.  */
  if (n->job->signature.flags & DAVIT_SIGNATURE_FLUSH
      || jit_keeps_flags (n->job))
    return;
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    for (unsigned i = 0; is_counted (loop) && i < loop->results.count; i++)
      if (sink_sum (n, loop, i))
        nest_record (n, DAVIT_STEP_SINK_SUMS, loop, NULL);
}
