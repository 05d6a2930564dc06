/* Making branches fewer.
   SPDX-License-Identifier: GPL-3.0-or-later

     r = if a { A; yield b }                   if a
         else { yield false }           =>       A
     if r { B }                                  if b { B }

   Inner branches come first.  For each one:

   1. What both arms begin or end with moves out of them.
   2. If little is left, it runs anyway, and selects take the results.
   3. `if a { if b { ... } }' becomes one branch, if b is cheap.
   4. It joins the branch before it, if that one's arms decide its test.  */

#include "scalar/simplify.h"

enum
{
  /* The cost, in simple ops, that may be run for nothing.  */
  MAX_SPECULATION = 12,
  /* How many nodes a search may pass over.  */
  MAX_SEARCH = 48
};

typedef struct branch_pass
{
  ir_function *fn;
  arena *scratch;
  bool changed;
} branch_pass;

/* An empty arm is the second; failing that, the test is not a negation.  */
static void
orient (branch_pass *self, ir_node *branch)
{
  ir_node *test = ir_operand (branch, 0);
  ir_block *first = branch->blocks[0], *second = branch->blocks[1];
  if (is_empty_block (second)
      || !(is_empty_block (first) || negated_test (test)))
    return;
  ir_builder b = ir_before (self->fn, branch);
  branch->operands.items[0]
      = negated_test (test) ? negated_test (test) : ir_not (&b, test);
  branch->flags &= ~(unsigned)IR_RARE;
  branch->blocks[0] = second;
  branch->blocks[1] = first;
  self->changed = true;
}

/* What the arms have in common.  */

static bool
has_effect (const ir_node *node)
{
  return ir_traits (node) & (IR_WRITES | IR_EFFECT | IR_CONTROL);
}

/* Whether NODE, in an arm, gives the same ahead of its branch.  */
static bool
may_precede_branch (const ir_node *node, bool after_effect)
{
  VEC_FOR_EACH (operand, node->operands)
    if (ir_block_of (*operand) == node->block)
      return false;
  return ir_can_speculate (node)
         || !(after_effect || has_effect (node)
              || ir_traits (node) & IR_PINNED);
}

static ir_node *
find_twin (const ir_block *arm, const ir_node *node)
{
  unsigned budget = MAX_SEARCH;
  bool after_effect = false;
  for (ir_node *it = arm->first; it && budget--; it = it->next)
    {
      if (edit_same_operation (it, node))
        return may_precede_branch (it, after_effect) ? it : NULL;
      after_effect |= has_effect (it);
    }
  return NULL;
}

static void
hoist_common (branch_pass *self, ir_node *branch)
{
  unsigned budget = MAX_SEARCH;
  bool after_effect = false;
  IR_FOR_EACH_NODE_SAFE (node, branch->blocks[0])
    {
      if (!budget--)
        return;
      ir_node *twin = may_precede_branch (node, after_effect)
                          ? find_twin (branch->blocks[1], node)
                          : NULL;
      after_effect |= has_effect (node);
      if (!twin)
        continue;
      edit_share_flags (node, twin);
      ir_move_before (node, branch);
      ir_replace (twin, node);
      ir_remove (twin);
      self->changed = true;
    }
}

/* The store that ARM ends with, pure nodes aside, or null.  */
static ir_node *
final_store (const ir_block *arm)
{
  ir_node *node = arm->last->prev;
  while (node && ir_can_speculate (node))
    node = node->prev;
  return node && node->op == IR_STORE && !ir_access_mask (node) ? node : NULL;
}

static bool
sink_common_store (branch_pass *self, ir_node *branch)
{
  ir_node *first = final_store (branch->blocks[0]);
  ir_node *second = final_store (branch->blocks[1]);
  if (!first || !second || ir_operand (first, 0) != ir_operand (second, 0)
      || ir_access_type (first) != ir_access_type (second)
      || first->flags != second->flags)
    return false;
  first->operands.items[1] = ir_merge (self->fn, branch, ir_operand (first, 1),
                                       ir_operand (second, 1));
  ir_move_before (first, branch->next);
  ir_remove (second);
  return self->changed = true;
}

/* Speculation.  */

static unsigned
speculation_cost (const ir_node *node)
{
  if (!ir_can_speculate (node) || node->op == IR_CALL)
    return MAX_SPECULATION + 1;
  switch (node->op)
    {
    case IR_FDIV:
    case IR_SQRT:
      return 8;
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
      return 4;
    default:
      return ir_bits (node->type) > 64 ? 4 : 1;
    }
}

/* The cost of the nodes of ARM that come before END.  */
static unsigned
cost_before (const ir_block *arm, const ir_node *end)
{
  unsigned cost = 0;
  for (const ir_node *it = arm->first; it != end && cost <= MAX_SPECULATION;
       it = it->next)
    cost += speculation_cost (it);
  return cost;
}

/* The test of a `while' keeps its shape.  */
static bool
convert_to_selects (branch_pass *self, ir_node *branch, ir_map *replaced)
{
  ir_block *first = branch->blocks[0], *second = branch->blocks[1];
  if (cost_before (first, first->last) + cost_before (second, second->last)
          > MAX_SPECULATION
      || (decides_loop (branch) && !is_empty_block (first)))
    return false;
  edit_move_contents (first, branch);
  edit_move_contents (second, branch);
  ir_builder b = ir_before (self->fn, branch);
  VEC_FOR_EACH (result, branch->results)
    edit_replace (replaced, *result,
                  ir_select (&b, ir_operand (branch, 0),
                             arm_value (*result, 0), arm_value (*result, 1)));
  ir_remove (branch);
  return self->changed = true;
}

static bool
is_result_of (const ir_node *value, const ir_node *control)
{
  return value->op == IR_RESULT && value->owner == control;
}

/* Whether OUTER holds cheap nodes and then INNER, and it makes no difference
   to their results which of the two tests fails.  */
static bool
is_ladder (const ir_node *outer, const ir_node *inner)
{
  if (!inner || inner->op != IR_IF || !is_empty_block (outer->blocks[1])
      || !is_empty_block (inner->blocks[1])
      || cost_before (outer->blocks[0], inner) > MAX_SPECULATION)
    return false;
  VEC_FOR_EACH (result, outer->results)
    if (is_result_of (arm_value (*result, 0), inner)
        && arm_value (arm_value (*result, 0), 1) != arm_value (*result, 1))
      return false;
  return true;
}

/* Returns the branch that is left.  */
static ir_node *
flatten_ladder (branch_pass *self, ir_node *outer, ir_map *replaced)
{
  ir_node *inner = outer->blocks[0]->last->prev, *test = ir_operand (outer, 0);
  if (!is_ladder (outer, inner))
    return outer;
  edit_move_contents (outer->blocks[0], outer);
  ir_builder b = ir_before (self->fn, inner);
  inner->operands.items[0]
      = ir_binary (&b, IR_AND, test, ir_operand (inner, 0));
  VEC_FOR_EACH (result, outer->results)
    {
      ir_node *value = arm_value (*result, 0);
      if (!is_result_of (value, inner))
        value = ir_select (&b, test, value, arm_value (*result, 1));
      edit_replace (replaced, *result, value);
    }
  ir_remove (outer);
  self->changed = true;
  return inner;
}

/* Joining two branches.  */

/* The branch before SECOND, if only speculable nodes lie between.  */
static ir_node *
previous_branch (const ir_node *second)
{
  ir_node *node = second->prev;
  for (unsigned budget = MAX_SEARCH; node && budget && ir_can_speculate (node);
       budget--)
    node = node->prev;
  return node && node->op == IR_IF ? node : NULL;
}

/* Whether SECOND, whose test has TRUTH in the two arms of the branch before
   it, can move there with no code copied.  */
static bool
can_join (const ir_node *second, const decision truth[2])
{
  if (truth[0] == truth[1])
    return false;
  for (unsigned arm = 0; arm < 2; arm++)
    if (truth[arm] == NOT_KNOWN)
      return is_empty_block (second->blocks[!truth[!arm]]);
  return true;
}

static bool
uses_any (const ir_node *node, const ir_map *values)
{
  VEC_FOR_EACH (operand, node->operands)
    if (ir_map_get (values, *operand))
      return true;
  return false;
}

/* Makes the results of FIRST, and the nodes between it and SECOND, known at
   the end of its arm number ARM.  Returns their values there.  */
static ir_map
values_in_arm (branch_pass *self, ir_node *first, const ir_node *second,
               unsigned arm)
{
  ir_map values = { .arena = self->scratch };
  ir_builder b = ir_at_end (self->fn, first->blocks[arm]);
  VEC_FOR_EACH (result, first->results)
    ir_map_put (&values, *result, arm_value (*result, arm));
  for (ir_node *node = first->next, *next; node != second; node = next)
    {
      next = node->next;
      if (uses_any (node, &values))
        ir_clone (&b, node, &values);
      else
        ir_move_before (node, first);
    }
  return values;
}

static void join_previous (branch_pass *, ir_node *second, ir_map *replaced);

/* Moves to the end of ARM what SECOND does when its test has TRUTH, and adds
   its results to ARM's yield.  VALUES are as in values_in_arm.  */
static void
continue_arm (branch_pass *self, ir_block *arm, ir_node *second,
              decision truth, const ir_map *values)
{
  if (truth != NOT_KNOWN)
    {
      ir_block *taken = second->blocks[!truth];
      VEC_FOR_EACH (value, taken->last->operands)
        ir_add_operand (self->fn, arm->last, ir_mapped (values, *value));
      for (ir_node *it = taken->first; it != taken->last;
           it = ir_next_nested (it, taken))
        edit_update (values, it);
      edit_move_contents (taken, arm->last);
      return;
    }
  edit_update (values, second);
  edit_update_block (values, second->blocks[0]);
  edit_update_block (values, second->blocks[1]);
  ir_insert (arm, arm->last, second);
  VEC_FOR_EACH (result, second->results)
    ir_add_operand (self->fn, arm->last, *result);

  ir_map joined = { .arena = self->scratch };
  join_previous (self, second, &joined);
  edit_update (&joined, arm->last);
}

static void
join_previous (branch_pass *self, ir_node *second, ir_map *replaced)
{
  ir_node *first = previous_branch (second);
  if (!first)
    return;
  decision truth[2];
  for (unsigned arm = 0; arm < 2; arm++)
    {
      premises known;
      premises_of_arm (&known, first, arm);
      truth[arm] = premises_decide (&known, ir_operand (second, 0));
    }
  if (!can_join (second, truth))
    return;

  ir_map values[2] = { values_in_arm (self, first, second, 0) };
  values[1] = values_in_arm (self, first, second, 1);
  ir_remove (second);
  /* An arm that takes the whole of SECOND changes it, and so comes last.  */
  unsigned last = truth[0] != NOT_KNOWN;
  continue_arm (self, first->blocks[!last], second, truth[!last],
                &values[!last]);
  continue_arm (self, first->blocks[last], second, truth[last], &values[last]);
  VEC_FOR_EACH (result, second->results)
    edit_replace (replaced, *result,
                  ir_add_result (self->fn, first, (*result)->type));
  self->changed = true;
}

/* The walk.  */

static void
visit_branch (branch_pass *self, ir_node *branch, ir_map *replaced)
{
  /* The mapper made this one to spare the usual arm some blends.  */
  if (branch->flags & IR_RARE && branch->results.count
      && ir_is_vector (branch->results.items[0]->type)
      && !is_empty_block (branch->blocks[1]))
    return;
  hoist_common (self, branch);
  bool sunk = false;
  while (sink_common_store (self, branch))
    sunk = true;
  /* The walk has passed those stores, so the results must stay for now.  */
  if (sunk)
    return;
  orient (self, branch);
  if (!convert_to_selects (self, branch, replaced))
    join_previous (self, flatten_ladder (self, branch, replaced), replaced);
}

static void
visit_block (branch_pass *self, ir_block *block, ir_map *replaced)
{
  for (ir_node *node = block->first; node;)
    {
      ir_node *next = node->next;
      edit_update (replaced, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        visit_block (self, node->blocks[i], replaced);
      if (node->op == IR_IF)
        visit_branch (self, node, replaced);
      node = next;
    }
}

bool
simplify_branches (ir_function *fn, ir_block *scope, arena *scratch)
{
  branch_pass self = { fn, scratch, false };
  ir_map replaced = { .arena = scratch };
  visit_block (&self, scope, &replaced);
  return self.changed;
}
