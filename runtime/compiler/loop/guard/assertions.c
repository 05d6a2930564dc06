/* Checking a nest's assertions ahead of it.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)                 if (n ≤ rows) for i in [0, n): ...
       assert (i < rows)             else the nest as it was
       ...

   What is left can be reordered freely.  If one is to fail, the slow path gets
   there as the source does.  */

#include "analysis/slice.h"
#include "loop/analysis/nest.h"
#include "loop/guard/guards.h"

static bool
is_fatal (const ir_block *arm)
{
  IR_FOR_EACH_NODE (node, arm)
    if (node->op == IR_CALL && node->flags & IR_FATAL)
      return true;
  return false;
}

/* A nest that keeps such a branch is of no use, so any guard is better.  */
static bool
is_unseen (const ir_node *branch)
{
  return ir_has_flags_inside (branch->blocks[0], IR_UNSEEN)
         || ir_has_flags_inside (branch->blocks[1], IR_UNSEEN);
}

/* Whether TEST has TRUTH just when some orders among integers all hold.  */
static bool
is_made_of_orders (const nest *n, const ir_node *test, bool truth)
{
  if (negated_test (test))
    return is_made_of_orders (n, negated_test (test), !truth);
  if (test->op == (truth ? IR_AND : IR_OR))
    return is_made_of_orders (n, ir_operand (test, 0), truth)
           && is_made_of_orders (n, ir_operand (test, 1), truth);
  if (!is_comparison (test) || test->op == IR_EQ || test->op == IR_NE
      || !ir_is_int (ir_operand (test, 0)->type))
    return false;
  node_set slice = { .arena = n->arena };
  set_add (&slice, ir_parent (test));
  add_slice (&slice, (ir_node *)test, n->version);
  VEC_FOR_EACH (a, n->accesses)
    if (set_has (&slice, (*a)->node))
      return false;
  return true;
}

/* Whether the domain of NODE says exactly when it runs.  A looser one could
   fail a nest whose assertions hold.  */
static bool
has_exact_domain (const nest *n, const ir_node *node)
{
  const ir_node *up = ir_parent (node);
  return up == n->version
         || (has_exact_domain (n, up)
             && (up->op == IR_IF ? is_made_of_orders (
                     n, ir_operand (up, 0), node->block == up->blocks[0])
                                 : is_counted (up)));
}

static ir_node *
emit_never_negative (bounder *bd, const poly *p, const domain *known)
{
  const poly *least = lower_bound (bd, p, known);
  return least ? bound_is_nonnegative (bd, least) : ir_bool (&bd->b, false);
}

/* A bool that is true only if TEST has TRUTH wherever KNOWN holds.  */
static ir_node *
emit_always (bounder *bd, ir_node *test, bool truth, const domain *known)
{
  algebra *al = bd->algebra;
  if (negated_test (test))
    return emit_always (bd, negated_test (test), !truth, known);
  if (!is_comparison (test))
    {
      ir_node *first = emit_always (bd, ir_operand (test, 0), truth, known);
      return both (&bd->b, first,
                   emit_always (bd, ir_operand (test, 1), truth, known));
    }
  comparison order = comparison_of (test, truth);
  const poly *low = poly_of (al, order.left);
  const poly *room
      = poly_shift (al, poly_subtract (al, poly_of (al, order.right), low),
                    -(order.op == IR_SLT || order.op == IR_ULT));
  ir_node *holds = emit_never_negative (bd, room, known);
  return order.op == IR_SLT || order.op == IR_SLE
             ? holds
             : both (&bd->b, holds, emit_never_negative (bd, low, known));
}

static bool
check_ahead (nest *n, ir_node *branch, bool truth)
{
  ir_node *test = ir_operand (branch, 0), *holds;
  bounder bd = nest_bounder (n);
  if (!has_exact_domain (n, branch) && !is_unseen (branch))
    return false;
  if (!ir_is_inside (test, n->version))
    holds = truth ? test : ir_not (&bd.b, test);
  else if (is_made_of_orders (n, test, truth))
    holds = emit_always (&bd, test, truth,
                         domain_of (&n->algebra, branch->block));
  else
    return false;
  if (ir_is_const (holds, 0))
    return false;
  nest_require (n, both (&bd.b, holds, bd.valid), DAVIT_REASON_SUBSCRIPT,
                branch->location);
  branch->operands.items[0] = ir_bool (&bd.b, truth);
  return true;
}

void
check_assertions_ahead (nest *n)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_IF
        && is_fatal (node->blocks[0]) != is_fatal (node->blocks[1])
        && check_ahead (n, node, is_fatal (node->blocks[1])))
      nest_record (n, DAVIT_STEP_ASSERTIONS, node, "checked ahead");
}
