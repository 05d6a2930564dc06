/* Turning a loop that counts like an odometer into a nest.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t in [0, n)                      for r in [0, rows)
       f (y, x)                             for x in its part of [0, w)
       if (++x == w) x = 0, y++               f (y + r, x)

   A *wheel* goes up by one, and starts again at a limit.  A *follower* changes
   only then, and may be the next wheel.  OpenMP's `collapse' leaves such
   loops, and so do ring buffers.  The order of the iterations stays.  */

#include "analysis/edit.h"
#include "analysis/fold.h"
#include "analysis/linear.h"
#include "analysis/slice.h"
#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"

enum
{
  /* A row that is known to be shorter is no good loop.  */
  LONG_ROW = 16
};

/* A test that holds, or fails, just while VALUE is below BOUND + EXCESS.  */
typedef struct limit
{
  ir_node *value, *bound;
  int64_t excess;
  bool holds_below;
} limit;

typedef struct odometer
{
  nest *n;
  ir_node *loop, *wheel;
  ir_node *start;
  limit end;
  /* That of a test which keeps the last iteration from counting on.  */
  limit last;
  bool is_found; /* No further limit may be assumed.  */
} odometer;

/* Tests.  */

static bool
is_invariant (const nest *n, const ir_node *value)
{
  return !ir_is_inside (value, n->version);
}

/* Whether VALUE goes up by one whenever RISING does.  */
static bool
rises_with (const nest *n, ir_node *value, const ir_node *rising)
{
  linear_form form = linear_form_of (value);
  unsigned found = 0;
  for (const linear_term *it = form.terms; it < form.terms + form.count; it++)
    if (it->value == rising && it->scale == 1)
      found++;
    else if (!is_invariant (n, it->value))
      return false;
  return found == 1;
}

static bool
as_limit (const nest *n, const ir_node *test, const ir_node *rising,
          limit *found)
{
  if (ir_ops[test->op].shape != IR_SHAPE_INT_COMPARE)
    return false;
  for (unsigned side = 0; side < 2; side++)
    {
      ir_node *value = ir_operand (test, side),
              *bound = ir_operand (test, 1 - side);
      if (!is_invariant (n, bound) || !ir_is_int (bound->type)
          || ir_bits (bound->type) > 64 || !rises_with (n, value, rising))
        continue;
      bool is_strict = test->op == IR_SLT || test->op == IR_ULT,
           is_equality = test->op == IR_EQ || test->op == IR_NE;
      *found = (limit){ value, bound, !is_equality && is_strict == side,
                        is_equality ? test->op == IR_NE : side == 0 };
      return true;
    }
  return false;
}

static bool
is_same_limit (limit a, limit b)
{
  if (a.value != b.value)
    return false;
  return a.bound->op == IR_CONST && b.bound->op == IR_CONST
             ? a.bound->imm + a.excess == b.bound->imm + b.excess
             : a.bound == b.bound && a.excess == b.excess;
}

/* Whether TEST has the limit KNOWN, which is set if it has no bound yet.  */
static bool
tests_limit (const odometer *o, const ir_node *test, const ir_node *rising,
             limit *known, bool *holds_below)
{
  limit found;
  if (!as_limit (o->n, test, rising, &found) || (o->is_found && !known->bound))
    return false;
  if (!known->bound)
    *known = found;
  *holds_below = found.holds_below;
  return is_same_limit (found, *known);
}

/* What VALUE is in an iteration that has another after it, and in which the
   wheel WRAPS or does not.  */
static ir_node *
value_if (odometer *o, ir_node *value, bool wraps)
{
  bool is_merged = value->op == IR_RESULT && value->owner->op == IR_IF;
  if (!(value->op == IR_SELECT || is_merged) || !ir_is_inside (value, o->loop))
    return value;
  const ir_node *test = ir_operand (is_merged ? value->owner : value, 0);
  bool holds;
  if (tests_limit (o, test, o->wheel, &o->end, &holds))
    holds ^= wraps;
  else if (!tests_limit (o, test, ir_counter (o->loop), &o->last, &holds))
    return value;
  return value_if (o,
                   is_merged ? ir_operand (value->owner->blocks[!holds]->last,
                                           (unsigned)value->imm)
                             : ir_operand (value, 2 - holds),
                   wraps);
}

/* Wheels and followers.  */

static bool
find_wheel (odometer *o, unsigned index)
{
  nest *n = o->n;
  ir_node *next = *ir_next (o->loop, index);
  o->wheel = ir_carried (o->loop, index);
  if (!ir_is_int (o->wheel->type) || ir_bits (o->wheel->type) > 64
      || !is_invariant (n, *ir_initial (o->loop, index)))
    return false;
  const ir_node *stepped = value_if (o, next, false);
  o->start = value_if (o, next, true);
  if (!o->end.bound || !is_invariant (n, o->start) || stepped->op != IR_ADD
      || ir_operand (stepped, 0) != o->wheel
      || !ir_is_const (ir_operand (stepped, 1), 1))
    return false;
  value_range starts = range_of (n->algebra.ranges, o->start);
  o->is_found = true;
  return (o->end.value == o->wheel || o->end.value == stepped)
         && starts.upper >= 0
         && range_of (n->algebra.ranges, o->end.bound).upper + o->end.excess
                    - starts.lower
                >= LONG_ROW;
}

/* Whether VALUE follows from invariants and from those in FOLLOWERS.  Adds
   what it takes to SLICE.  */
static bool
follows_rows (const odometer *o, const node_set *followers, ir_node *value,
              node_set *slice)
{
  if (!ir_is_inside (value, o->loop) || set_has (followers, value)
      || set_has (slice, value))
    return true;
  if (!ir_can_speculate (value) || ir_parent (value) != o->loop)
    return false;
  set_add (slice, value);
  VEC_FOR_EACH (operand, value->operands)
    if (!follows_rows (o, followers, *operand, slice))
      return false;
  return true;
}

/* SLICE gets what their next values take.  */
static node_set
find_followers (odometer *o, node_set *slice)
{
  const ir_node *loop = o->loop;
  node_set followers = { .arena = o->n->arena };
  for (unsigned i = 0; i < loop->results.count; i++)
    if (value_if (o, *ir_next (loop, i), false) == ir_carried (loop, i))
      set_add (&followers, ir_carried (loop, i));
  for (unsigned i = 0; i < loop->results.count; i++)
    if (set_has (&followers, ir_carried (loop, i))
        && !follows_rows (o, &followers,
                          value_if (o, *ir_next (loop, i), true), slice))
      return *slice = (node_set){ .arena = o->n->arena };
  return followers;
}

/* Rewriting.  */

static ir_node *
widened (ir_builder *b, ir_node *value)
{
  return edit_resized (b, IR_SEXT, IR_I64, value);
}

/* Requires that 0 <= LOW <= HIGH <= the limit END, and that this leaves room
   to count in its type, with or without a sign.  Returns that limit.  */
static ir_node *
require_within (const odometer *o, ir_node *low, ir_node *high, limit end)
{
  ir_builder b = ir_before (o->n->fn, o->n->version);
  ir_int most = ir_bits (end.bound->type) < 64 ? int_type_max (end.bound->type)
                                               : INT64_MAX / 4;
  ir_node *bound = widened (&b, end.bound);
  ir_node *value = ir_binary_imm (&b, IR_ADD, bound, end.excess);
  ir_node *tests[] = { ir_binary_imm (&b, IR_ULE, bound, most - end.excess),
                       ir_binary (&b, IR_ULE, low, high),
                       ir_binary (&b, IR_ULE, high, value) };
  for (unsigned i = 0; i < 3; i++)
    nest_require (o->n, tests[i], DAVIT_REASON_SUBSCRIPT, o->loop->location);
  return value;
}

/* Requires that LAST's value is below its limit in all but the last of so many
   TRIPS.  */
static void
require_only_last (const odometer *o, ir_builder *b, ir_node *trips)
{
  linear_form form = linear_form_of (o->last.value);
  ir_node *first = ir_i64 (b, form.constant);
  for (const linear_term *it = form.terms; it < form.terms + form.count; it++)
    {
      ir_node *term
          = it->value == ir_counter (o->loop) ? ir_lower (o->loop) : it->value;
      term = edit_resized (b, it->is_unsigned ? IR_ZEXT : IR_SEXT, IR_I64,
                           term);
      first = ir_binary (b, IR_ADD, first,
                         ir_binary_imm (b, IR_MUL, term, it->scale));
    }
  first = widened (b, ir_resize (b, IR_SEXT, o->last.value->type, first));
  ir_node *steps
      = ir_binary_imm (b, IR_SMAX, ir_binary_imm (b, IR_ADD, trips, -1), 0);
  require_within (o, first, ir_binary (b, IR_ADD, first, steps), o->last);
}

/* Makes the loop over ROWS carry the followers.  */
static void
move_followers (odometer *o, ir_node *rows)
{
  ir_function *fn = o->n->fn;
  ir_node *loop = o->loop;
  node_set slice = { .arena = fn->arena };
  node_set followers = find_followers (o, &slice);
  ir_map map = { .arena = fn->arena };
  ir_nodes nexts = { 0 };
  for (unsigned i = 0; i < loop->results.count; i++)
    if (set_has (&followers, ir_carried (loop, i)))
      {
        unsigned index = ir_add_carried (fn, rows, *ir_initial (loop, i));
        ir_map_put (&map, ir_carried (loop, i), ir_carried (rows, index));
        VEC_PUSH (fn->arena, nexts, value_if (o, *ir_next (loop, i), true));
      }
  ir_builder b = ir_at_end (fn, ir_body (rows));
  clone_slice (&b, ir_body (loop), &slice, &map);
  for (unsigned i = 0; i < nexts.count; i++)
    *ir_next (rows, i) = ir_mapped (&map, nexts.items[i]);
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    if (set_has (&followers, *arg))
      ir_replace (*arg, ir_mapped (&map, *arg));
}

static void
make_rows (odometer *o, unsigned index)
{
  nest *n = o->n;
  ir_node *loop = o->loop;
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *start = widened (&b, o->start),
          *initial = widened (&b, *ir_initial (loop, index));
  ir_node *lower = ir_lower (loop),
          *upper = ir_binary (&b, IR_SMAX, ir_upper (loop), lower);
  ir_node *trips = ir_binary (&b, IR_SUB, upper, lower);
  require_within (o, ir_i64 (&b, 0), trips,
                  (limit){ .bound = ir_i64 (&b, INT64_MAX / 4) });
  if (o->last.bound)
    require_only_last (o, &b, trips);
  limit past = o->end;
  past.excess += past.value == o->wheel;
  require_within (o, start, initial, past);
  ir_node *end = require_within (o, start,
                                 ir_binary_imm (&b, IR_ADD, initial, 1), past);

  b = ir_before (n->fn, loop);
  ir_node *first = edit_exact (&b, IR_SUB, initial, start);
  grid g = enter_rows (&b, first, edit_exact (&b, IR_ADD, first, trips),
                       edit_exact (&b, IR_SUB, end, start));
  g.outer->flags = g.inner->flags = loop->flags;
  move_followers (o, g.outer);
  ir_node *column = ir_counter (g.inner);
  ir_node *wheel = ir_resize (&b, IR_SEXT, o->wheel->type,
                              edit_exact (&b, IR_ADD, start, column));
  if (wheel->op == IR_TRUNC)
    wheel->flags = IR_NSW | IR_NUW;
  ir_replace (o->wheel, wheel);
  ir_node *counter
      = edit_exact (&b, IR_ADD, edit_exact (&b, IR_SUB, lower, first),
                    edit_exact (&b, IR_ADD, g.row_start, column));
  nest_record (n, DAVIT_STEP_ODOMETERS, loop, "in rows");
  reindex_loops (&b, loop, 1, &counter);
}

static bool
unwind_one (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (is_counted (loop) && !(loop->flags & IR_RARE)
        && is_invariant (n, ir_lower (loop))
        && is_invariant (n, ir_upper (loop)))
      for (unsigned i = 0; i < loop->results.count; i++)
        {
          odometer o = { .n = n, .loop = loop };
          if (!find_wheel (&o, i))
            continue;
          make_rows (&o, i);
          return true;
        }
  return false;
}

void
unwind_odometers (nest *n)
{
  for (unsigned done = 0; done < MAX_DIMENSIONS && unwind_one (n); done++)
    nest_prepare (n);
}
