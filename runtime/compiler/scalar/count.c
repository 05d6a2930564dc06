/* Turning `while' into `for'.
   SPDX-License-Identifier: GPL-3.0-or-later

     while (i = 0)                             for k = 0 to (sext n)
       c = slt i, n                     =>       i = trunc nsw k
       r = if c { BODY; yield i + 1 }            BODY
           else { yield i }
       yield c, r

   One of the tests that must hold for the loop to go on is counted (see
   trip-count.c).  Any others remain as early exits, unless they can be counted
   in a later round.  The iteration in which
   the counted test fails is dealt with in one of two ways:

   - If the test guards the body, as above, the `for' runs only the iterations
     in which it holds.  What is left of the last one is copied after it.
   - If it comes last, as in `do ... while', the `for' runs one more.

   Outer loops go first, with a simplification before the next level, so that
   inner bounds have ranges.  Closed forms then spread from the inside out,
   which may let an outer loop be counted after all.  */

#include "scalar/count.h"

#include "analysis/alias.h"
#include "analysis/range-rules.h"
#include "scalar/opt.h"
#include "scalar/trip-count.h"

/* What to do with a count that is right only under a condition.  */
typedef enum doubt
{
  DOUBT_WAIT, /* Ranges may yet prove it.  */
  DOUBT_VERSION,
  DOUBT_IGNORE
} doubt;

typedef struct counter_pass
{
  ir_function *fn;
  arena *scratch;
  doubt on_doubt;
} counter_pass;

/* A loop and the test of it that has been counted.  */
typedef struct counted
{
  ir_node *loop;
  premise test;
  premises failed; /* What holds once the test fails.  */
  bool only_exit;
  loop_shape shape;
  trip_count trips;
  stride *strides;
} counted;

/* Bounds in memory.  */

static bool
may_be_written (const ir_node *load, const ir_node *loop)
{
  footprint read = footprint_of (load);
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_traits (node) & IR_WRITES)
      {
        footprint written = footprint_of (node);
        if (may_overlap (&written, &read))
          return true;
      }
  return false;
}

/* Moves ahead of the `while' LOOP the loads that it always makes first and
   that give the same each time: k < start[i + 1].  */
static void
hoist_first_loads (ir_node *loop)
{
  IR_FOR_EACH_NODE_SAFE (node, ir_body (loop))
    {
      if (ir_traits (node) & (IR_CONTROL | IR_WRITES | IR_EFFECT))
        return;
      bool is_invariant = node->op == IR_LOAD || ir_can_speculate (node);
      VEC_FOR_EACH (operand, node->operands)
        is_invariant &= ir_parent (*operand) != loop;
      if (is_invariant
          && !(node->op == IR_LOAD && may_be_written (node, loop)))
        ir_move_before (node, loop);
    }
}

/* Choosing the test.  */

static bool
is_only_exit (const ir_node *loop, premise test)
{
  premises known;
  premises_from (&known, test.test, test.truth);
  return premises_decide (&known, ir_go_on (loop)) == KNOWN_TRUE;
}

/* Whether all of BLOCK that writes or loops is under a branch on the test.
   Sets *GUARDS if anything at all is.  */
static bool
is_light_unguarded (const counted *it, const ir_block *block, bool *guards)
{
  IR_FOR_EACH_NODE (node, block)
    if ((node->op == IR_IF || node->op == IR_SELECT)
        && premises_decide (&it->failed, ir_operand (node, 0)) != NOT_KNOWN)
      *guards = true;
    else if (node->op == IR_IF
                 ? !is_light_unguarded (it, node->blocks[0], guards)
                       || !is_light_unguarded (it, node->blocks[1], guards)
                 : ir_traits (node) & (IR_WRITES | IR_CONTROL))
      return false;
  return true;
}

static bool
tests_first (const counted *it)
{
  bool guards = false;
  return is_light_unguarded (it, ir_body (it->loop), &guards) && guards;
}

static bool
is_proved (counter_pass *self, const ir_node *condition, const ir_node *loop)
{
  return range_in (range_analysis_in (self->scratch), condition, loop->block)
      .lower;
}

static bool
sum_fits (counter_pass *self, const ir_node *a, const ir_node *b,
          const ir_node *loop)
{
  range_analysis *ranges = range_analysis_in (self->scratch);
  return range_proved_flags ((int_operation){ IR_ADD, 0, IR_I64, IR_I64 },
                             range_in (ranges, a, loop->block),
                             range_in (ranges, b, loop->block))
         & IR_NSW;
}

static bool
count_test (counter_pass *self, inductions *in, premise test, counted *found)
{
  ir_node *loop = in->loop;
  *found = (counted){ .loop = loop,
                      .test = test,
                      .only_exit = is_only_exit (loop, test),
                      .strides = in->strides };
  premises_from (&found->failed, test.test, !test.truth);
  found->shape.ends_by_test
      = found->only_exit && loop->op == IR_WHILE && !may_not_return (loop);
  found->shape.tests_last = !tests_first (found);
  /* Nothing would change: the test would stay.  */
  if (loop->op == IR_FOR && found->shape.tests_last && !found->only_exit)
    return false;
  if (!count_trips (in, comparison_of (test.test, test.truth), found->shape,
                    &found->trips))
    return false;
  if (loop->op == IR_FOR
      && !sum_fits (self, ir_lower (loop), found->trips.upper, loop))
    return false;
  if (self->on_doubt == DOUBT_IGNORE
      || is_proved (self, found->trips.condition, loop))
    found->trips.condition = NULL;
  return !found->trips.condition
         || (self->on_doubt == DOUBT_VERSION && loop->op == IR_WHILE
             && !(loop->flags & IR_RARE));
}

static bool
choose_test (counter_pass *self, ir_node *loop, counted *found)
{
  inductions *in = inductions_of (self->fn, loop, self->scratch);
  for (unsigned i = 0; i < in->going_on.count; i++)
    if (is_comparison (in->going_on.items[i].test)
        && count_test (self, in, in->going_on.items[i], found))
      return true;
  return false;
}

/* The last iteration.  */

/* The arm that BRANCH takes once the test has failed, or null.  */
static ir_block *
arm_after_failure (const counted *it, const ir_node *branch)
{
  decision truth = premises_decide (&it->failed, ir_operand (branch, 0));
  return truth == NOT_KNOWN ? NULL : branch->blocks[!truth];
}

/* Copies what BLOCK does when the test fails.  */
static void
copy_failing (const counted *it, ir_builder *b, const ir_block *block,
              ir_map *copies)
{
  IR_FOR_EACH_NODE (node, block)
    {
      ir_block *arm = node->op == IR_IF ? arm_after_failure (it, node) : NULL;
      if (arm)
        {
          copy_failing (it, b, arm, copies);
          VEC_FOR_EACH (result, node->results)
            ir_map_put (
                copies, *result,
                ir_mapped (copies, ir_operand (arm->last, (*result)->imm)));
        }
      else if (node == it->test.test)
        ir_map_put (copies, node, ir_bool (b, !it->test.truth));
      else if (node->op != IR_YIELD)
        ir_clone (b, node, copies);
    }
}

/* Adds the failing iteration after LOOP, the `for', to run if it has not
   ended early.  Notes the `while's results in REPLACED.  */
static void
add_last_iteration (counter_pass *self, const counted *it, ir_node *loop,
                    ir_map *replaced)
{
  ir_node *old = it->loop;
  ir_builder b = ir_after (self->fn, loop);
  ir_node *runs = ir_bool (&b, true);
  if (!it->only_exit)
    {
      unsigned index = ir_add_carried (self->fn, loop, runs);
      *ir_next (loop, index) = ir_go_on (old);
      runs = loop->results.items[index];
    }
  ir_map copies = { .arena = self->scratch };
  if (old->op == IR_FOR)
    {
      ir_node *at = ir_binary (&b, IR_SMAX, ir_lower (loop), ir_upper (loop));
      runs = ir_binary (&b, IR_AND, runs,
                        ir_binary (&b, IR_SLT, at, ir_upper (old)));
      ir_map_put (&copies, ir_counter (old), at);
    }
  ir_node *branch = ir_if (&b, runs);
  for (unsigned i = 0; i < old->results.count; i++)
    ir_map_put (&copies, ir_carried (old, i), loop->results.items[i]);
  b = ir_at_end (self->fn, branch->blocks[0]);
  copy_failing (it, &b, ir_body (old), &copies);
  for (unsigned i = 0; i < old->results.count; i++)
    edit_replace (replaced, old->results.items[i],
                  ir_merge (self->fn, branch,
                            ir_mapped (&copies, *ir_next (old, i)),
                            loop->results.items[i]));
}

/* Rewriting.  */

/* A `for' just ahead of the `while', with its carried values and yield but
   not yet its body.  */
static ir_node *
make_for (counter_pass *self, const counted *it)
{
  ir_node *old = it->loop;
  ir_builder b = ir_before (self->fn, old);
  ir_node *lower = it->trips.lower, *upper = it->trips.upper;
  if (old->op == IR_FOR)
    {
      lower = ir_lower (old);
      upper = edit_flagged (&b, IR_ADD, IR_NSW, lower, upper);
      upper = ir_binary (&b, IR_SMIN, ir_upper (old), upper);
    }
  ir_node *loop = ir_for (&b, lower, upper, 1);
  loop->flags = old->flags;
  loop->name = old->name;
  loop->unroll_limit = old->unroll_limit;
  if (!it->only_exit)
    ir_body (loop)->last->operands.items[0] = ir_go_on (old);
  for (unsigned i = 0; i < old->results.count; i++)
    {
      ir_add_carried (self->fn, loop, *ir_initial (old, i));
      *ir_next (loop, i) = *ir_next (old, i);
    }
  return loop;
}

static stride *
strides_inside (counter_pass *self, const counted *it, const ir_node *loop)
{
  stride *strides = ARENA_ARRAY (self->scratch, stride, loop->results.count);
  for (unsigned i = 0; i < it->loop->results.count; i++)
    {
      strides[i] = it->strides[i];
      if (ir_carried (it->loop, i) == it->trips.tested)
        strides[i].flags = it->trips.flags;
    }
  return strides;
}

/* Notes that the test holds, wherever the body repeats it.  */
static void
assume_test (counter_pass *self, const counted *it, ir_map *replaced)
{
  premises holds;
  premises_from (&holds, it->test.test, it->test.truth);
  IR_FOR_EACH_NESTED (node, ir_body (it->loop))
    {
      decision truth
          = is_comparison (node) ? premises_decide (&holds, node) : NOT_KNOWN;
      if (truth != NOT_KNOWN)
        ir_map_put (replaced, node, ir_const (self->fn, node->type, truth));
    }
}

static void
rewrite (counter_pass *self, const counted *it)
{
  ir_node *old = it->loop, *loop = make_for (self, it);
  ir_map replaced = { .arena = self->scratch };
  if (!it->shape.tests_last)
    {
      add_last_iteration (self, it, loop, &replaced);
      assume_test (self, it, &replaced);
    }
  for (unsigned i = 0; i < old->results.count; i++)
    {
      edit_replace (&replaced, ir_carried (old, i), ir_carried (loop, i));
      if (it->shape.tests_last)
        edit_replace (&replaced, old->results.items[i],
                      loop->results.items[i]);
    }
  if (old->op == IR_FOR)
    edit_replace (&replaced, ir_counter (old), ir_counter (loop));
  edit_move_contents (ir_body (old), ir_body (loop)->last);
  ir_remove (old);
  edit_update_block (&replaced, loop->block);
  close_inductions (self->fn, loop, strides_inside (self, it, loop),
                    self->scratch);
}

/* Puts LOOP under CONDITION, and a copy that is to stay as it is under its
   negation.  */
static void
version (counter_pass *self, ir_node *loop, ir_node *condition)
{
  ir_builder b = ir_before (self->fn, loop);
  ir_node *branch = ir_if (&b, condition);
  ir_map copies = { .arena = self->scratch };
  b = ir_at_end (self->fn, branch->blocks[1]);
  ir_node *copy = ir_clone (&b, loop, &copies);
  IR_FOR_EACH_NESTED (node, branch->blocks[1])
    if (node->op == IR_WHILE)
      node->flags |= IR_RARE;
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *result = loop->results.items[i];
      ir_node *merged = ir_add_result (self->fn, branch, result->type);
      ir_replace (result, merged);
      ir_add_operand (self->fn, branch->blocks[0]->last, result);
      ir_add_operand (self->fn, branch->blocks[1]->last,
                      copy->results.items[i]);
    }
  ir_move_before (loop, branch->blocks[0]->last);
}

static bool
count_loop (counter_pass *self, ir_node *loop)
{
  counted found;
  if (loop->op == IR_WHILE)
    hoist_first_loads (loop);
  /* An early exit may be a second bound: i < start + 32 && i < n.  */
  else if (loop->imm != 1 || ir_go_on (loop)->op == IR_CONST)
    return false;
  if (!choose_test (self, loop, &found))
    return false;
  if (found.trips.condition)
    version (self, loop, found.trips.condition);
  rewrite (self, &found);
  return true;
}

/* Counts the outermost loops that can be, and closes the inductions of those
   that were.  */
static bool
visit_block (counter_pass *self, ir_block *block)
{
  bool changed = false;
  IR_FOR_EACH_NODE_SAFE (node, block)
    if (ir_is_loop (node) && count_loop (self, node))
      changed = true;
    else
      {
        for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
          changed |= visit_block (self, node->blocks[i]);
        if (node->op == IR_FOR)
          changed |= close_inductions (self->fn, node, NULL, self->scratch);
      }
  return changed;
}

static bool
run_round (ir_function *fn, ir_block *scope, doubt on_doubt)
{
  counter_pass self = { fn, arena_new (), on_doubt };
  bool changed = visit_block (&self, scope);
  arena_free (self.scratch);
  (changed ? opt_simplify : opt_remove_dead) (fn, scope);
  return changed;
}

void
opt_count_loops (ir_function *fn, ir_block *scope)
{
  while (run_round (fn, scope, DOUBT_WAIT)
         || run_round (fn, scope, DOUBT_VERSION))
    continue;
}

void
count_loops_roughly (ir_function *fn)
{
  while (run_round (fn, fn->body, DOUBT_IGNORE))
    continue;
}

bool
can_count_roughly (ir_function *fn, ir_node *loop)
{
  counter_pass self = { fn, arena_new (), DOUBT_IGNORE };
  counted found;
  bool can = loop->op == IR_FOR || choose_test (&self, loop, &found);
  arena_free (self.scratch);
  return can;
}
