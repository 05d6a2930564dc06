/* Perfectly nested pairs of loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/perfect.h"

#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"

enum
{
  MAX_SKEW = 2
};

/* Whether NODE, in OUTER, could be done again at any time in the iteration. */
static bool
can_repeat (nest *n, const ir_node *node, const ir_node *outer)
{
  if (node->op == IR_LOAD)
    return !is_written_within (n, nest_access (n, node), outer);
  if (node->op != IR_IF)
    return node->op == IR_YIELD || node->op == IR_ASSUME
           || (ir_traits (node) & IR_PURE && node->op != IR_CALL);
  for (unsigned arm = 0; arm < 2; arm++)
    IR_FOR_EACH_NODE (inside, node->blocks[arm])
      if (!can_repeat (n, inside, outer))
        return false;
  return true;
}

ir_node *
perfect_inner (nest *n, const ir_node *outer)
{
  ir_node *inner = NULL;
  IR_FOR_EACH_NODE (node, ir_body (outer))
    if (!inner && is_counted (node))
      inner = node;
    else if (!can_repeat (n, node, outer))
      return NULL;
  return inner && is_counted (outer) && !outer->results.count
                 && !inner->results.count
             ? inner
             : NULL;
}

bool
is_parallel_throughout (nest *n, const ir_node *outer, const ir_node *inner)
{
  dependence_query apart = { outer, .distances = { { inner, 1, UNLIMITED } } };
  return is_independent (loop_dependences (n, inner))
         && !find_dependence (n, NULL, apart);
}

int
find_skew (nest *n, const ir_node *rows, const ir_node *columns)
{
  for (int skew = 0; skew <= MAX_SKEW; skew++)
    {
      dependence_query ahead
          = { rows, .distances = { { rows, 1, UNLIMITED },
                                   { columns, -UNLIMITED, -skew - 1 } } };
      if (!find_dependence (n, NULL, ahead))
        return skew;
    }
  return -1;
}
