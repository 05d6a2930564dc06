/* Leaving a loop's care for NaNs until it has met one.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k                            for k: s += a[k] * b[k]
       p = a[k] * b[k]                if (s is a NaN)
       if (p is a NaN) mend p           the loop as it was
       s += p

   That is how C multiplies complex numbers.  The loop writes nothing, so it
   can run twice, and a NaN that gets into the sum stays there.  */

#include "analysis/slice.h"
#include "loop/analysis/estimate.h"
#include "loop/transform/speculate.h"
#include "loop/transform/transform.h"

enum
{
  LONGEST_WAY = 12
};

/* Whether VALUE is a NaN if SOURCE is, when no seldom branch is taken.  The
   branches around RUNS are known to lead there.  */
static bool
inherits_nan (const ir_node *value, const ir_node *source, const ir_node *runs,
              unsigned depth)
{
  if (value == source || !depth--)
    return value == source;
  if (value->op == IR_RESULT && value->owner->op == IR_IF)
    {
      const ir_node *branch = value->owner, *up = runs;
      while (up && ir_parent (up) != branch)
        up = ir_parent (up);
      bool inherits = true;
      for (unsigned arm = is_seldom_branch (branch); arm < 2; arm++)
        inherits = inherits
                   && ((up && up->block != branch->blocks[arm])
                       || inherits_nan (arm_value (value, arm), source, runs,
                                        depth));
      return inherits;
    }
  if (value->op == IR_FADD || value->op == IR_FSUB || value->op == IR_FMUL
      || value->op == IR_FDIV || value->op == IR_FNEG
      || value->op == IR_FCONVERT)
    VEC_FOR_EACH (operand, value->operands)
      if (inherits_nan (*operand, source, runs, depth))
        return true;
  return false;
}

static void
find_seldom_branches (arena *memory, const ir_block *block, ir_nodes *found)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF && is_seldom_branch (node))
      VEC_PUSH (memory, *found, node);
    else
      for (unsigned arm = 0; node->op == IR_IF && arm < 2; arm++)
        find_seldom_branches (memory, node->blocks[arm], found);
}

/* Whether NEXT is a NaN if TEST, a part of that of BRANCH, holds.  */
static bool
leaves_trace (const ir_node *next, const ir_node *branch, const ir_node *test)
{
  if (test->op == IR_AND)
    return leaves_trace (
        next, branch,
        ir_operand (test, ir_operand (test, 0)->op != IR_FUNORD));
  return test->op == IR_FUNORD
         && inherits_nan (next, ir_operand (test, 0), branch, LONGEST_WAY)
         && inherits_nan (next, ir_operand (test, 1), branch, LONGEST_WAY);
}

/* A result of LOOP that ends as a NaN if BRANCH was needed; or null.  */
static ir_node *
find_witness (const ir_node *loop, const ir_node *branch)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    if (leaves_trace (*ir_next (loop, i), branch, ir_operand (branch, 0))
        && inherits_nan (*ir_next (loop, i), ir_carried (loop, i), NULL,
                         LONGEST_WAY))
      return loop->results.items[i];
  return NULL;
}

/* Whether LOOP does no harm with wrong values in what it carries, or in what
   BRANCHES result in.  */
static bool
can_run_carelessly (nest *n, const ir_node *loop, const ir_nodes *branches)
{
  node_set spoilt = { .arena = n->arena };
  VEC_FOR_EACH (branch, *branches)
    VEC_FOR_EACH (result, (*branch)->results)
      set_add (&spoilt, *result);
  for (unsigned i = 0; i < loop->results.count; i++)
    set_add (&spoilt, ir_carried (loop, i));
  spread_taint (&spoilt, ir_body (loop));

  bool may_overrun = !ir_is_const (ir_go_on (loop), 1);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node)
        || (ir_nested_traits (node) & IR_TRAPS
            && (may_overrun || set_has (&spoilt, node))))
      return false;
  return can_run_twice (loop);
}

static void
defer (ir_function *fn, ir_node *loop, const ir_nodes *branches,
       const node_set *witnesses)
{
  ir_builder b = ir_before (fn, loop);
  ir_map map = { .arena = fn->arena };
  ir_node *careless = ir_clone (&b, loop, &map), *failed = ir_bool (&b, false);
  VEC_FOR_EACH (branch, *branches)
    ir_mapped (&map, *branch)->operands.items[0] = ir_bool (&b, false);
  VEC_FOR_EACH (result, loop->results)
    if (set_has (witnesses, *result))
      {
        ir_node *witness = ir_mapped (&map, *result);
        failed = ir_binary (&b, IR_OR, failed,
                            ir_binary (&b, IR_FUNORD, witness, witness));
      }
  speculate (fn, loop, careless, failed);
}

static bool
defer_in (nest *n, ir_node *loop)
{
  ir_nodes branches = { 0 };
  find_seldom_branches (n->arena, ir_body (loop), &branches);
  if (!branches.count || !can_run_carelessly (n, loop, &branches))
    return false;
  node_set witnesses = { .arena = n->arena };
  VEC_FOR_EACH (branch, branches)
    {
      ir_node *witness = find_witness (loop, *branch);
      if (!witness)
        return false;
      set_add (&witnesses, witness);
    }
  defer (n->fn, loop, &branches, &witnesses);
  return true;
}

void
defer_nan_tests (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR && !(loop->flags & IR_RARE) && defer_in (n, loop))
      nest_record (n, DAVIT_STEP_NANS, loop, "NaN tests deferred");
}
