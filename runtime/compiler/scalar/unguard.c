/* Dropping a test that only says whether a loop has iterations.
   SPDX-License-Identifier: GPL-3.0-or-later

     if (i < n)                          for (; i < n; i++)
       do ... while (++i != n);    =>      ...

   The nest around it may then be perfect.  */

#include "analysis/edit.h"
#include "analysis/poly.h"
#include "analysis/premise.h"
#include "scalar/opt.h"

/* The one loop in BRANCH, if skipping that is all that the branch does.  */
static ir_node *
guarded_loop (const ir_node *branch)
{
  ir_node *loop = NULL;
  IR_FOR_EACH_NODE (node, branch->blocks[0])
    if (node->op == IR_FOR && !loop)
      loop = node;
    else if (node->op != IR_YIELD && !ir_can_speculate (node))
      return NULL;
  if (!loop || loop->imm != 1 || !is_empty_block (branch->blocks[1]))
    return NULL;
  VEC_FOR_EACH (result, branch->results)
    {
      const ir_node *value = arm_value (*result, 0);
      if (value->op != IR_RESULT || value->owner != loop
          || *ir_initial (loop, (unsigned)value->imm)
                 != arm_value (*result, 1))
        return NULL;
    }
  return loop;
}

/* P where GAP is positive: without the maxima in BRANCH that this decides.  */
static const poly *
given_gap (algebra *al, const poly *p, const poly *gap, const ir_node *branch)
{
  POLY_FOR_EACH (term, p)
  {
    const ir_node *most = term->degree == 1 ? term->atoms[0] : NULL;
    for (unsigned i = 0;
         i < 2 && most && most->op == IR_SMAX && ir_is_inside (most, branch);
         i++)
      {
        const poly *winner = poly_of (al, ir_operand (most, i));
        const poly *lead
            = poly_subtract (al, winner, poly_of (al, ir_operand (most, !i)));
        int64_t spare;
        if (poly_is_constant (poly_subtract (al, lead, gap), &spare)
            && spare >= -1)
          return poly_add (al,
                           poly_subtract (al, p, poly_from_term (al, term)),
                           poly_scale (al, winner, term->coefficient));
      }
  }
  return p;
}

static void
unguard (algebra *al, ir_node *branch)
{
  const ir_node *test = ir_operand (branch, 0);
  ir_node *loop = guarded_loop (branch);
  if (!loop || (test->op != IR_SLT && test->op != IR_SLE)
      || !ir_is_int (ir_operand (test, 0)->type)
      || ir_bits (ir_operand (test, 0)->type) > 32)
    return;
  const poly *gap
      = poly_shift (al,
                    poly_subtract (al, poly_of (al, ir_operand (test, 1)),
                                   poly_of (al, ir_operand (test, 0))),
                    test->op == IR_SLE);
  const poly *trips = poly_subtract (al, poly_of (al, ir_upper (loop)),
                                     poly_of (al, ir_lower (loop)));
  if (!gap || !trips || !poly_equal (given_gap (al, trips, gap, branch), gap))
    return;

  /* Where the test fails, the old bounds may have overflowed.  */
  ir_builder b = ir_before (al->fn, loop);
  ir_node *ends[2];
  for (unsigned i = 0; i < 2; i++)
    ends[i] = edit_resized (&b, IR_SEXT, IR_I64, ir_operand (test, i));
  const poly *lead = poly_subtract (al, poly_of (al, ir_lower (loop)),
                                    poly_of (al, ends[0]));
  int64_t shift;
  if (!poly_is_constant (lead, &shift))
    return;
  loop->operands.items[0]
      = edit_exact (&b, IR_ADD, ends[0], ir_i64 (&b, shift));
  loop->operands.items[1] = edit_exact (
      &b, IR_ADD, ends[1], ir_i64 (&b, shift + (test->op == IR_SLE)));
  edit_move_contents (branch->blocks[0], branch);
  VEC_FOR_EACH (result, branch->results)
    ir_replace (*result, arm_value (*result, 0));
  ir_remove (branch);
}

void
opt_unguard_loops (ir_function *fn, ir_block *scope)
{
  ir_nodes branches = { 0 };
  IR_FOR_EACH_NESTED (node, scope)
    if (node->op == IR_IF && !node->flags && ir_loop_around (node)
        && guarded_loop (node))
      VEC_PUSH (fn->arena, branches, node);
  VEC_FOR_EACH (branch, branches)
    {
      algebra al = { 0 };
      algebra_reset (&al, fn);
      unguard (&al, *branch);
    }
}
