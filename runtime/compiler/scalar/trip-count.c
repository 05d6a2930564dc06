/* How often the test of a `while' succeeds.
   SPDX-License-Identifier: GPL-3.0-or-later

     for (i = 2; i <= n; i++)           [2, n + 1)
     for (p = a; p != end; p += 4)      [0, (end - a + 3) >> 2)
     for (unsigned u = 0; u < n; u += 3)
                                        [0, (n + 2) / 3), if n <= 2^32 - 3

   One side of the test moves evenly towards the other, and the count is the
   gap over the step, as long as the moving side does not wrap on the way.  A
   loop that would never end, or overflow a signed number, or run 2^46 times,
   is assumed not to.  Pointers that are compared lie in one object.  */

#include "scalar/trip-count.h"

#include "analysis/fold.h"

static const int64_t moderate = ((int64_t)1 << 62) - 1;
static const int64_t small_step = (int64_t)1 << 16;

/* A test, as a race between a moving value and its bound.  */
typedef struct race
{
  inductions *in;
  ir_builder *b;
  range_analysis *ranges;
  bool only_exit, tests_last;

  ir_node *start, *bound; /* Of the test's type.  */
  ir_node *core;          /* The moving side, without its extension.  */
  ir_op extension;        /* That, or IR_CONST if it has none.  */
  ir_node *speed;         /* The i64 step towards the bound.  */
  bool downward, inclusive, is_signed;
  bool exact;     /* The core does not wrap as a signed number.  */
  bool both_move; /* BOUND is the other side's start, and neither wraps.  */
} race;

static value_range
range_ahead (const race *self, const ir_node *value)
{
  return range_in (self->ranges, value, self->in->loop->block);
}

static bool
is_pointer (const race *self)
{
  return self->start->type == IR_PTR;
}

static bool
has_speed (const race *self, int64_t speed)
{
  return ir_is_const (self->speed, speed);
}

static bool
speed_is_power_of_two (const race *self)
{
  return self->speed->op == IR_CONST && int_is_power_of_two (self->speed->imm);
}

static ir_node *
add (const race *self, unsigned flags, ir_node *value, int64_t amount)
{
  return edit_folded (self->b, IR_ADD, flags, value, ir_i64 (self->b, amount));
}

static ir_node *
widened (const race *self, ir_node *value)
{
  return edit_resized (self->b, self->is_signed ? IR_SEXT : IR_ZEXT, IR_I64,
                       value);
}

/* Whether the widened END is far from where 64 bits overflow.  */
static bool
is_moderate (const race *self, const ir_node *end)
{
  return ir_bits (end->type) < 64
         || range_within (range_ahead (self, end),
                          self->is_signed ? -moderate : 0, moderate);
}

/* The ends of the gap that the race closes.  */

static ir_node *
low_end (const race *self)
{
  return self->downward ? self->bound : self->start;
}

static ir_node *
high_end (const race *self)
{
  return self->downward ? self->start : self->bound;
}

/* Setting up.  */

static ir_node *
first_value (const race *self, ir_node *value)
{
  ir_node *loop = self->in->loop;
  recomputer first = recomputer_before (self->in->fn, loop, self->in->scratch);
  for (unsigned i = 0; i < loop->results.count; i++)
    ir_map_put (&first.given, ir_carried (loop, i), *ir_initial (loop, i));
  if (loop->op == IR_FOR)
    ir_map_put (&first.given, ir_counter (loop), ir_lower (loop));
  return recompute (&first, value);
}

static stride
find_core (race *self, ir_node *moving)
{
  stride by = stride_of (self->in, moving);
  self->core = moving;
  self->extension = IR_CONST;
  if (!by.step && ir_is_extension (moving))
    {
      self->core = ir_operand (moving, 0);
      self->extension = moving->op;
      by = stride_of (self->in, self->core);
    }
  return by;
}

/* The step by which LEFT gains on a right side that moves too, or null.  */
static ir_node *
relative_step (race *self, comparison test, stride left)
{
  stride right = stride_of (self->in, test.right);
  if (!right.step || self->extension != IR_CONST || test.op == IR_NE)
    return NULL;
  bool meet_in_range = !self->inclusive && ir_is_const (left.step, 1)
                       && ir_is_const (right.step, -1);
  bool never_wrap = test.left->type == IR_PTR
                    || (self->is_signed && left.flags && right.flags);
  if (!meet_in_range
      && !(never_wrap && left.step->op == IR_CONST
           && right.step->op == IR_CONST && ir_bits (test.left->type) <= 64
           && range_within (range_ahead (self, left.step), -small_step,
                            small_step)
           && range_within (range_ahead (self, right.step), -small_step,
                            small_step)))
    return NULL;
  self->both_move = true;
  return edit_folded (self->b, IR_SUB, 0, left.step, right.step);
}

static bool
set_up (race *self, comparison test)
{
  recomputer *invariants = &self->in->invariants;
  self->downward = recompute (invariants, test.left);
  self->inclusive = test.op == IR_SLE || test.op == IR_ULE;
  self->is_signed = test.op == IR_SLT || test.op == IR_SLE;
  ir_node *moving = self->downward ? test.right : test.left;
  ir_node *other = self->downward ? test.left : test.right;

  stride by = find_core (self, moving);
  if (by.step && !recompute (invariants, other))
    by.step = relative_step (self, test, by);
  if (!by.step || !(self->start = first_value (self, moving))
      || !(self->bound = first_value (self, other)))
    return false;
  if (test.op == IR_NE)
    self->downward = by.step->op == IR_CONST && by.step->imm < 0;
  self->exact = by.flags && self->extension == IR_CONST;
  self->speed = self->downward ? edit_folded (self->b, IR_SUB, 0,
                                              ir_i64 (self->b, 0), by.step)
                               : by.step;
  return self->speed->op == IR_CONST ? self->speed->imm > 0 : test.op != IR_NE;
}

/* Tests for inequality.  */

/* Whether `!=' can be read as `<', and if so in which signedness.  */
static bool
orders_inequality (race *self)
{
  const ir_block *block = self->in->loop->block;
  ir_node *low = low_end (self), *high = high_end (self);
  self->is_signed = !is_pointer (self);
  if (self->only_exit && (self->exact || is_pointer (self)))
    return true;
  if (!has_speed (self, 1) || is_pointer (self))
    return false;
  if (range_compare (self->ranges, IR_SLE, low, high, block).lower)
    return true;
  self->is_signed = false;
  return range_compare (self->ranges, IR_ULE, low, high, block).lower
         || (self->only_exit && self->core->type == IR_I64
             && is_moderate (self, low));
}

/* The moving side may wrap as it likes, but must hit the bound in one lap.  */
static bool
count_inequality (const race *self, trip_count *count)
{
  ir_builder *b = self->b;
  if (self->extension != IR_CONST)
    return false;
  ir_type type = ir_int_type (ir_bits (self->start->type));
  ir_node *high = edit_resized (b, IR_ZEXT, type, high_end (self));
  ir_node *gap = edit_folded (b, IR_SUB, 0, high,
                              edit_resized (b, IR_ZEXT, type, low_end (self)));
  gap = edit_resized (b, IR_ZEXT, IR_I64, gap);
  count->upper = edit_folded (b, IR_UDIV, 0, gap, self->speed);
  if (ir_bits (type) == 64)
    count->upper = ir_binary_imm (b, IR_UMIN, count->upper, moderate);
  if (!has_speed (self, 1)
      && !(self->only_exit && speed_is_power_of_two (self)
           && self->speed->imm <= int_type_max (type)))
    count->condition = ir_binary_imm (
        b, IR_EQ, ir_binary (b, IR_UREM, gap, self->speed), 0);
  return true;
}

/* Wrapping.  */

/* Whether a signed value meets an unsigned test, which then jumps where the
   value changes sign.  */
static bool
is_read_unsigned (const race *self)
{
  return self->extension == IR_SEXT && !self->is_signed;
}

/* The values, as the test reads them, that the moving side can pass through
   without wrapping.  */
static value_range
track (const race *self)
{
  ir_int most = int_type_max (self->core->type);
  if (is_read_unsigned (self))
    return (value_range){ 0, most, 0 };
  if (self->extension == IR_ZEXT || !self->is_signed)
    return (value_range){ 0, 2 * most + 1, 0 };
  return (value_range){ -most - 1, most, 0 };
}

static ir_node *
ordered (const race *self, bool inclusive, ir_node *left, ir_node *right)
{
  bool is_signed = self->is_signed || ir_bits (self->start->type) < 64;
  ir_op op = is_signed ? (inclusive ? IR_SLE : IR_SLT)
                       : (inclusive ? IR_ULE : IR_ULT);
  return edit_folded (self->b, op, 0, left, right);
}

/* Whether the first value that fails the test is still on the track.  */
static ir_node *
stays_on_track (const race *self)
{
  ir_builder *b = self->b;
  value_range ends = track (self);
  ir_node *bound = widened (self, self->bound);
  ir_node *overshoot = add (self, 0, self->speed, -!self->inclusive);
  ir_node *last = edit_folded (
      b, self->downward ? IR_ADD : IR_SUB, 0,
      ir_const (b->fn, IR_I64, self->downward ? ends.lower : ends.upper),
      overshoot);
  ir_node *fine = self->downward ? ordered (self, true, last, bound)
                                 : ordered (self, true, bound, last);
  ir_node *most = ir_i64 (b, (int64_t)int_type_max (self->core->type));
  return edit_folded (b, IR_AND, 0, fine,
                      edit_folded (b, IR_SLE, 0, self->speed, most));
}

static ir_node *
condition_for (const race *self)
{
  ir_builder *b = self->b;
  bool cannot_wrap = self->both_move || is_pointer (self)
                     || (self->exact && self->is_signed);
  /* If such a step wraps once, it misses the bound for ever.  */
  bool would_not_end = self->only_exit && speed_is_power_of_two (self)
                       && !is_read_unsigned (self)
                       && self->speed->imm <= int_type_max (self->core->type);
  if (would_not_end || (cannot_wrap && self->only_exit))
    return ir_bool (b, true);
  ir_node *advances
      = edit_folded (b, IR_SLE, 0, ir_i64 (b, !self->only_exit), self->speed);
  return cannot_wrap
             ? advances
             : edit_folded (b, IR_AND, 0, advances, stays_on_track (self));
}

/* Counting.  */

static bool
gap_is_moderate (const race *self)
{
  if (is_pointer (self))
    return self->only_exit;
  if (!is_moderate (self, low_end (self)))
    return false;
  if (is_moderate (self, high_end (self)))
    return true;
  return self->only_exit && self->speed->op == IR_CONST
         && self->speed->imm < small_step
         && (!self->is_signed || ir_is_const (low_end (self), 0));
}

/* The count, or a negative number for none.  */
static ir_node *
count_moderate_gap (const race *self)
{
  ir_builder *b = self->b;
  ir_node *speed = self->speed, *high = widened (self, high_end (self));
  ir_node *gap = edit_exact (b, IR_SUB, high, widened (self, low_end (self)));
  gap = add (self, IR_NSW, gap, self->inclusive);
  if (speed->op == IR_CONST && speed->imm < small_step)
    {
      gap = add (self, IR_NSW, gap, (int64_t)speed->imm - 1);
      if (!speed_is_power_of_two (self))
        return edit_folded (b, IR_SDIV, 0, gap, speed);
      return edit_folded (b, IR_ASHR, 0, gap,
                          ir_i64 (b, int_trailing_zeros (speed->imm)));
    }
  speed = ir_binary_imm (b, IR_UMAX, speed, 1);
  gap = ir_binary_imm (b, IR_SMAX, gap, 0);
  gap = ir_binary (b, IR_ADD, gap, add (self, 0, speed, -1));
  return ir_binary (b, IR_UDIV, gap, speed);
}

static ir_node *
count_any_gap (const race *self)
{
  ir_builder *b = self->b;
  ir_node *low = widened (self, low_end (self));
  ir_node *high = widened (self, high_end (self));
  ir_node *gap = add (self, 0, edit_folded (b, IR_SUB, 0, high, low),
                      -!self->inclusive);
  ir_node *count = emit_safe_division (b, IR_UDIV, gap, self->speed);
  if (!self->only_exit)
    count = ir_binary_imm (b, IR_UMIN, count, moderate - 1);
  count = add (self, 0, count, 1);
  return ir_select (b, ordered (self, self->inclusive, low, high), count,
                    ir_i64 (b, 0));
}

/* For `i < n; i++', the bounds as the source has them.  */
static bool
use_own_bounds (const race *self, trip_count *count)
{
  if (!count->tested || self->in->loop->op == IR_FOR || self->downward
      || !has_speed (self, 1) || is_pointer (self))
    return false;
  bool any_start_will_do = self->is_signed && !self->tests_last
                           && (self->only_exit || !self->inclusive);
  if (!any_start_will_do && !is_moderate (self, self->start))
    return false;
  ir_node *bound = widened (self, self->bound);
  if (!any_start_will_do && !self->only_exit
      && !is_moderate (self, self->bound))
    bound = ir_binary_imm (self->b, self->is_signed ? IR_SMIN : IR_UMIN, bound,
                           INT64_MAX - 2);
  count->lower = widened (self, self->start);
  count->upper = add (self, IR_NSW, bound, self->inclusive);
  return true;
}

/* For `i + 3 < n; i++', where `i' starts; else zero.  */
static ir_node *
natural_lower_bound (const race *self)
{
  const ir_node *loop = self->in->loop, *core = self->core;
  const ir_node *from = core->op == IR_ADD ? ir_operand (core, 0) : core;
  if (loop->op == IR_FOR || self->downward || !has_speed (self, 1)
      || from->op != IR_ARG || from->block != ir_body (loop)
      || from->type == IR_PTR
      || !is_moderate (self, *ir_initial (loop, (unsigned)from->imm)))
    return ir_i64 (self->b, 0);
  return widened (self, *ir_initial (loop, (unsigned)from->imm));
}

static bool
count_order (const race *self, trip_count *count)
{
  if (is_read_unsigned (self) && range_ahead (self, self->start).lower < 0)
    return false;
  count->condition = condition_for (self);
  if (self->core->op == IR_SEXT && !self->both_move
      && ir_operand (self->core, 0)->op == IR_ARG)
    {
      count->tested = ir_operand (self->core, 0);
      count->flags = IR_NSW;
    }
  else if (self->core->op == IR_ARG && !self->both_move)
    {
      count->tested = self->core;
      count->flags = track (self).upper == int_type_max (self->core->type)
                         ? IR_NSW
                         : IR_NUW;
    }
  if (use_own_bounds (self, count))
    return true;
  ir_node *trips = gap_is_moderate (self) ? count_moderate_gap (self)
                                          : count_any_gap (self);
  count->lower = natural_lower_bound (self);
  count->upper = edit_folded (self->b, IR_ADD, 0, count->lower, trips);
  return true;
}

bool
count_trips (inductions *in, comparison test, loop_shape shape,
             trip_count *count)
{
  ir_builder *b = &in->invariants.at;
  race self = { .in = in,
                .b = b,
                .ranges = range_analysis_in (in->scratch),
                .only_exit = shape.ends_by_test,
                .tests_last = shape.tests_last };
  if (test.op == IR_EQ || !set_up (&self, test))
    return false;
  *count
      = (trip_count){ .lower = ir_i64 (b, 0), .condition = ir_bool (b, true) };
  bool is_order = test.op != IR_NE || orders_inequality (&self);
  if (!(is_order ? count_order : count_inequality) (&self, count))
    return false;
  if (shape.tests_last)
    count->upper = add (&self, IR_NSW,
                        ir_binary (b, IR_SMAX, count->upper, count->lower), 1);
  return true;
}
