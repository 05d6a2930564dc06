/* What follows from a bool being true, or false.
   SPDX-License-Identifier: GPL-3.0-or-later

     go = if a { b = ...; yield b } else { yield false }
     x = select a, y, z

   Given that `go' is true, so are `a' and `b', and `x' is `y'.  */

#include "analysis/premise.h"

#include "analysis/fold.h"

enum
{
  /* How many nodes one question may look at.  */
  BUDGET = 96
};

comparison
comparison_of (const ir_node *test, bool truth)
{
  static const ir_op opposite[]
      = { [IR_EQ] = IR_NE,   [IR_NE] = IR_EQ,   [IR_SLT] = IR_SLE,
          [IR_SLE] = IR_SLT, [IR_ULT] = IR_ULE, [IR_ULE] = IR_ULT };
  ir_node *left = ir_operand (test, 0), *right = ir_operand (test, 1);
  if (truth)
    return (comparison){ test->op, left, right };
  if (ir_ops[test->op].traits & IR_COMMUTES)
    return (comparison){ opposite[test->op], left, right };
  return (comparison){ opposite[test->op], right, left };
}

ir_node *
negated_test (const ir_node *node)
{
  bool negates = node->op == IR_XOR && ir_element (node->type) == IR_BOOL
                 && ir_is_const (ir_operand (node, 1), 1);
  return negates ? ir_operand (node, 0) : NULL;
}

bool
match_choice (const ir_node *value, choice *found)
{
  if (value->op == IR_SELECT)
    *found = (choice){ ir_operand (value, 0),
                       { ir_operand (value, 1), ir_operand (value, 2) } };
  else if (value->op == IR_RESULT && value->owner->op == IR_IF)
    *found = (choice){ ir_operand (value->owner, 0),
                       { arm_value (value, 0), arm_value (value, 1) } };
  else
    return false;
  return true;
}

static void
add (premises *known, ir_node *test, bool truth)
{
  if (known->count == MAX_PREMISES || test->op == IR_CONST
      || test->op == IR_UNDEF)
    return;
  known->items[known->count++] = (premise){ test, truth };

  choice either;
  if (negated_test (test))
    add (known, negated_test (test), !truth);
  else if (test->op == (truth ? IR_AND : IR_OR))
    VEC_FOR_EACH (operand, test->operands)
      add (known, *operand, truth);
  else if (match_choice (test, &either))
    for (unsigned arm = 0; arm < 2; arm++)
      if (ir_is_const (either.values[!arm], !truth))
        {
          add (known, either.test, arm == 0);
          add (known, either.values[arm], truth);
        }
}

void
premises_from (premises *known, ir_node *test, bool truth)
{
  known->count = 0;
  add (known, test, truth);
}

void
premises_of_arm (premises *known, const ir_node *branch, unsigned arm)
{
  premises_from (known, ir_operand (branch, 0), arm == 0);
}

typedef struct question
{
  const premises *known;
  unsigned budget;
} question;

static decision decide (question *, ir_node *test);

static decision
negate (decision answer)
{
  return answer == NOT_KNOWN ? answer : (decision)!answer;
}

static bool
same_comparison (comparison a, comparison b)
{
  return a.op == b.op && a.left == b.left && a.right == b.right;
}

/* Whether A and B are `x == 0 || y == 0' and `x != 0 && y != 0', say.  */
static bool
are_opposite (const ir_node *a, const ir_node *b)
{
  if (is_comparison (a) && is_comparison (b))
    return same_comparison (comparison_of (a, true), comparison_of (b, false));
  return ((a->op == IR_AND && b->op == IR_OR)
          || (a->op == IR_OR && b->op == IR_AND))
         && is_comparison (ir_operand (a, 1))
         && are_opposite (ir_operand (a, 1), ir_operand (b, 1))
         && are_opposite (ir_operand (a, 0), ir_operand (b, 0));
}

static decision
look_up (const premises *known, const ir_node *test)
{
  for (unsigned i = 0; i < known->count; i++)
    {
      premise fact = known->items[i];
      if (fact.test == test)
        return (decision)fact.truth;
      if (are_opposite (test, fact.test))
        return (decision)!fact.truth;
      if (is_comparison (test) && is_comparison (fact.test)
          && same_comparison (comparison_of (test, true),
                              comparison_of (fact.test, true)))
        return (decision)fact.truth;
    }
  return NOT_KNOWN;
}

static ir_node *
resolve (question *asking, ir_node *value)
{
  choice either;
  if (!asking->budget || !match_choice (value, &either))
    return value;
  asking->budget--;
  decision answer = decide (asking, either.test);
  if (answer != NOT_KNOWN)
    return resolve (asking, either.values[!answer]);
  ir_node *first = resolve (asking, either.values[0]);
  return first == resolve (asking, either.values[1]) ? first : value;
}

/* An `and' or `or', which one operand that is DECISIVE settles.  */
static decision
decide_junction (question *asking, const ir_node *test, decision decisive)
{
  decision left = decide (asking, ir_operand (test, 0));
  decision right = decide (asking, ir_operand (test, 1));
  if (left == decisive || right == decisive)
    return decisive;
  return left == right ? left : NOT_KNOWN;
}

static decision
decide_comparison (question *asking, const ir_node *test)
{
  ir_node *left = resolve (asking, ir_operand (test, 0));
  ir_node *right = resolve (asking, ir_operand (test, 1));
  ir_int truth;
  if (left->op == IR_CONST && right->op == IR_CONST
      && fold_int (int_operation_of (test), left->imm, right->imm, &truth))
    return (decision)truth;
  return NOT_KNOWN;
}

static decision
decide_choice (question *asking, const choice *either)
{
  decision answer = decide (asking, either->test);
  if (answer != NOT_KNOWN)
    return decide (asking, either->values[!answer]);
  answer = decide (asking, either->values[0]);
  return answer == decide (asking, either->values[1]) ? answer : NOT_KNOWN;
}

static decision
decide (question *asking, ir_node *test)
{
  if (test->op == IR_CONST)
    return (decision)test->imm;
  decision answer = look_up (asking->known, test);
  if (answer != NOT_KNOWN || !asking->budget)
    return answer;
  asking->budget--;

  choice either;
  if (negated_test (test))
    return negate (decide (asking, negated_test (test)));
  if (test->op == IR_AND || test->op == IR_OR)
    return decide_junction (asking, test, (decision)(test->op == IR_OR));
  if (is_comparison (test))
    return decide_comparison (asking, test);
  if (match_choice (test, &either))
    return decide_choice (asking, &either);
  return NOT_KNOWN;
}

decision
premises_decide (const premises *known, ir_node *test)
{
  return decide (&(question){ known, BUDGET }, test);
}

ir_node *
premises_resolve (const premises *known, ir_node *value)
{
  return resolve (&(question){ known, BUDGET }, value);
}

bool
decides_loop (const ir_node *branch)
{
  const ir_node *loop = ir_parent (branch);
  if (!loop || loop->op != IR_WHILE)
    return false;
  premises known;
  premises_of_arm (&known, branch, 1);
  return premises_decide (&known, ir_go_on (loop)) == KNOWN_FALSE;
}

bool
is_seldom_true (const ir_node *test)
{
  if (test->op == IR_OR)
    return ir_operand (test, 1)->op == IR_FUNORD
           && is_seldom_true (ir_operand (test, 0));
  return test->op == IR_FUNORD
         || (test->op == IR_AND
             && (ir_operand (test, 0)->op == IR_FUNORD
                 || ir_operand (test, 1)->op == IR_FUNORD));
}
