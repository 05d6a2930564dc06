/* Float minima and maxima that a NaN would restart.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                              for i
       m = m > a[i] ? m : a[i]            m = m <= a[i] ? a[i] : m
                                          odd |= isnan (a[i])
                                        if (odd) <the loop as it was>

   The first form, which the usual MAX macro gives, lets a NaN in, and the next
   value then wins whatever came before: it orders the iterations.  The second
   is a reduction, and gives the same unless there is a NaN.  A loop that
   writes nothing can simply be run again in that case.  */

#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/recurrence.h"
#include "loop/transform/speculate.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  SHORTEST_LOOP = 16
};

static void
note_nan (ir_builder *b, ir_node *flag, ir_node *value)
{
  ir_node *is_nan = ir_binary (b, IR_FUNORD, value, value);
  ir_store (b, flag, ir_binary (b, IR_OR, ir_load (b, IR_BOOL, flag), is_nan));
}

/* Whether LINK selects one of the two floats that it compares, and takes the
   fresh one when they are unordered.  */
static bool
lets_nan_in (const chain_link *link)
{
  const ir_node *test
      = link->value->op == IR_SELECT ? ir_operand (link->value, 0) : NULL;
  if (!test || (test->op != IR_FLT && test->op != IR_FLE))
    return false;
  const ir_node *best = link->inputs[0], *fresh = link->inputs[1];
  unsigned side = ir_operand (test, 0) != best;
  return link->side == 0 && ir_operand (test, side) == best
         && ir_operand (test, !side) == fresh;
}

/* Turns such tests of carried value INDEX round, and has them set FLAG where
   that makes a difference.  */
static bool
keep_nans_out (nest *n, ir_node *loop, unsigned index, ir_node *flag)
{
  recurrence r = trace_carried (n->fn, loop, index);
  bool changed = false;
  VEC_FOR_EACH (link, r.links)
    if (lets_nan_in (*link))
      {
        ir_node *test = (*link)->control;
        ir_builder b = ir_after (n->fn, test);
        note_nan (&b, flag, (*link)->inputs[1]);
        ir_node *opposite
            = ir_binary (&b, test->op == IR_FLT ? IR_FLE : IR_FLT,
                         ir_operand (test, 1), ir_operand (test, 0));
        ir_replace (test, ir_not (&b, opposite));
        changed = true;
      }
  ir_builder b = ir_before (n->fn, loop);
  if (changed)
    note_nan (&b, flag, *ir_initial (loop, index));
  return changed;
}

/* Adds ahead of LOOP a branch that is always taken, with the hopeful copy in
   it.  Its results are the copy's, and then the flag.  Null if LOOP has no
   such test.  */
static ir_node *
add_hopeful_copy (nest *n, ir_node *loop)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *wrapper = ir_if (&b, ir_bool (&b, true));
  b = ir_at_end (n->fn, wrapper->blocks[0]);
  ir_node *flag = IR_EMIT (&b, IR_LOCAL, IR_PTR, ir_i64 (&b, 1));
  ir_store (&b, flag, ir_bool (&b, false));
  ir_node *copy = clone_between (&b, loop, ir_lower (loop), ir_upper (loop));
  bool changed = false;
  for (unsigned i = 0; i < copy->results.count; i++)
    {
      ir_node *result = copy->results.items[i];
      changed
          |= ir_is_float (result->type) && keep_nans_out (n, copy, i, flag);
      ir_merge (n->fn, wrapper, result, ir_undef (n->fn, result->type));
    }
  ir_merge (n->fn, wrapper, ir_load (&b, IR_BOOL, flag), ir_bool (&b, true));
  if (changed)
    return wrapper;
  ir_remove (wrapper);
  return NULL;
}

static bool
is_free_of_order (nest *n, const ir_node *wrapper)
{
  ir_nodes copies = loops_in (n->arena, wrapper->blocks[0]);
  return copies.count == 1 && !carried_obstacle (n, copies.items[0]).reason;
}

static bool
try_without_nans (nest *n, ir_node *loop)
{
  if (!is_counted (loop) || !can_run_twice (loop)
      || carried_obstacle (n, loop).reason != DAVIT_REASON_RECURRENCE
      || poly_range (&n->algebra, trip_count (&n->algebra, loop)).upper
             < SHORTEST_LOOP)
    return false;
  ir_node *wrapper = add_hopeful_copy (n, loop);
  if (!wrapper)
    return false;
  opt_promote_locals (n->fn, wrapper->blocks[0]);
  opt_simplify (n->fn, wrapper->blocks[0]);
  if (!is_free_of_order (n, wrapper))
    {
      ir_remove (wrapper);
      return false;
    }
  speculate (n->fn, loop, wrapper,
             wrapper->results.items[loop->results.count]);
  return true;
}

static void
free_extremes_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (try_without_nans (n, *loop))
      nest_record (n, DAVIT_STEP_EXTREMES, *loop, "run again after a NaN");
    else
      free_extremes_in (n, ir_body (*loop));
}

void
free_float_extremes (nest *n)
{
  free_extremes_in (n, nest_body (n));
}
