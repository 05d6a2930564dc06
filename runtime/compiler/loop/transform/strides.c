/* Stepping over the iterations that a remainder rules out.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j                              for j from the first such one, step 2
       if ((i + j) % 2 == colour) ...     ...  */

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"

enum
{
  LONGEST_PERIOD = 1 << 16
};

/* The branch that has all of LOOP's effects, in the arm that *WORKS says; or
   null.  */
static ir_node *
sole_branch (const ir_node *loop, bool *works)
{
  ir_node *branch = NULL;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op == IR_IF && !branch)
      branch = node;
    else if (node->op != IR_YIELD && node->op != IR_LOAD
             && !ir_can_speculate (node))
      return NULL;
  if (!branch)
    return NULL;
  *works = is_empty_block (branch->blocks[1]);
  const ir_block *idle = branch->blocks[*works];
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      const ir_node *next = *ir_next (loop, i);
      if (next->op != IR_RESULT || next->owner != branch
          || arm_value (next, *works) != ir_carried (loop, i))
        return NULL;
    }
  return is_empty_block (idle) ? branch : NULL;
}

/* If TEST is WANTED just where the counter of LOOP, modulo *PERIOD, equals a
   fixed value, returns that.  */
static const poly *
match_remainder (algebra *al, const ir_node *loop, const ir_node *test,
                 bool wanted, int64_t *period)
{
  if (test->op != IR_EQ && test->op != IR_NE)
    return NULL;
  bool side = ir_is_inside (ir_operand (test, 1), loop);
  ir_node *masked = ir_operand (test, side), *other = ir_operand (test, !side);
  if (masked->op != IR_AND || masked->type == IR_BOOL
      || ir_operand (masked, 1)->op != IR_CONST || ir_is_inside (other, loop))
    return NULL;
  ir_int mask = ir_operand (masked, 1)->imm;
  bool is_equal = (test->op == IR_EQ) == wanted;
  if (mask < 1 || mask >= LONGEST_PERIOD || mask & (mask + 1)
      || (!is_equal && mask > 1)
      || !range_within (range_of (al->ranges, other), 0, mask))
    return NULL;
  int64_t slope;
  const poly *rest, *dividend = poly_of (al, ir_operand (masked, 0));
  if (!poly_is_constant (poly_factor (al, dividend, ir_counter (loop), &rest),
                         &slope)
      || slope != 1 || poly_varies (rest, loop))
    return NULL;
  *period = (int64_t)mask + 1;
  return poly_shift (al, poly_subtract (al, poly_of (al, other), rest),
                     !is_equal);
}

static bool
is_moderate (algebra *al, const poly *p)
{
  return p && range_within (poly_range (al, p), INT64_MIN / 4, INT64_MAX / 4);
}

static bool
step_over_idle (nest *n, ir_node *loop)
{
  algebra *al = &n->algebra;
  bool works = false;
  int64_t period = 0;
  ir_node *branch = is_counted (loop) ? sole_branch (loop, &works) : NULL;
  const poly *phase = branch ? match_remainder (
                          al, loop, ir_operand (branch, 0), works, &period)
                             : NULL;
  const poly *ahead
      = phase ? poly_subtract (al, phase, poly_of (al, ir_lower (loop)))
              : NULL;
  if (!is_moderate (al, ahead)
      || !is_moderate (al, poly_of (al, ir_lower (loop)))
      || !is_moderate (al, poly_of (al, ir_upper (loop))))
    return false;

  ir_builder b = ir_before (n->fn, loop);
  ir_node *skipped
      = ir_binary_imm (&b, IR_AND, poly_emit (&b, ahead, NULL), period - 1);
  ir_node *first = edit_flagged (&b, IR_ADD, IR_NSW, ir_lower (loop), skipped);
  ir_node *span = edit_flagged (&b, IR_SUB, IR_NSW, ir_upper (loop), first);
  ir_node *trips = ir_binary_imm (
      &b, IR_ASHR,
      edit_flagged (&b, IR_ADD, IR_NSW, span, ir_i64 (&b, period - 1)),
      __builtin_ctzll (period));
  count_from_zero (n->fn, loop, first, period, trips);
  branch->operands.items[0] = ir_bool (&b, works);
  return true;
}

void
step_by_remainders (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (step_over_idle (n, loop))
      {
        algebra_reset (&n->algebra, n->fn);
        nest_record (n, DAVIT_STEP_STRIDES, loop, "a larger step");
      }
}
