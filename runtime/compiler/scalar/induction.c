/* Finding induction values, and giving them closed forms.
   SPDX-License-Identifier: GPL-3.0-or-later

     q = for i = 0 to n (p = a)                for i = 0 to n
       store p, 0                       =>       store (ptradd a, i * 4), 0
       yield true, (ptradd p, 4)               q = ptradd a, smax (n, 0) * 4

   The form of the result is what makes `p' an induction of the loop around
   this one.  */

#include "scalar/induction.h"

#include "analysis/linear.h"
#include "analysis/range-rules.h"

enum
{
  /* How many nodes one search may look at.  */
  BUDGET = 128,
  /* No loop runs long enough for steps below this to add up to 2^63.  */
  SMALL_STEP = 1 << 16
};

static bool
is_countable (ir_type type)
{
  return type == IR_PTR
         || (ir_is_int (type) && !ir_is_vector (type) && ir_bits (type) <= 64);
}

/* Steps.  */

typedef struct search
{
  inductions *in;
  const ir_node *carried; /* Null in stride_of.  */
  unsigned budget;
  bool exact; /* Nothing on the way has wrapped, as a signed number.  */
} search;

/* VALUE as an i64 ahead of the loop, or null if it varies.  */
static ir_node *
invariant_amount (search *self, ir_node *value)
{
  recomputer *invariants = &self->in->invariants;
  ir_node *amount = recompute (invariants, value);
  return amount ? edit_resized (&invariants->at, IR_SEXT, IR_I64, amount)
                : NULL;
}

/* Sums of the narrow amounts in one iteration do not overflow.  */
static ir_node *
combine (search *self, ir_op op, const ir_node *model, ir_node *left,
         ir_node *right)
{
  if (!left || !right)
    return NULL;
  unsigned flags = ir_bits (model->type) < 64 && op != IR_MUL ? IR_NSW : 0;
  self->exact &= model->op == IR_PTRADD || model->flags & IR_NSW;
  return edit_folded (&self->in->invariants.at, op, self->exact ? flags : 0,
                      left, right);
}

static ir_node *offset_of (search *, ir_node *value);

static ir_node *
offset_of_sum (search *self, ir_node *sum)
{
  ir_node *from = ir_operand (sum, 0);
  ir_node *amount = invariant_amount (self, ir_operand (sum, 1));
  if (!amount && sum->op == IR_ADD)
    {
      amount = invariant_amount (self, from);
      from = ir_operand (sum, 1);
    }
  if (!amount)
    return NULL;
  return combine (self, sum->op == IR_SUB ? IR_SUB : IR_ADD, sum,
                  offset_of (self, from), amount);
}

static ir_node *
offset_of_choice (search *self, const choice *either)
{
  ir_node *first = offset_of (self, either->values[0]);
  ir_node *second = first ? offset_of (self, either->values[1]) : NULL;
  if (!second || edit_same_expression (first, second))
    return second;
  recomputer *invariants = &self->in->invariants;
  ir_node *test = recompute (invariants, either->test);
  return test ? ir_select (&invariants->at, test, first, second) : NULL;
}

/* How far VALUE is from the carried value, if the loop goes on; or null.  */
static ir_node *
offset_of (search *self, ir_node *value)
{
  choice either;
  value = premises_resolve (&self->in->going_on, value);
  if (value == self->carried)
    return ir_i64 (&self->in->invariants.at, 0);
  if (!self->budget || !is_countable (value->type)
      || ir_bits (value->type) < ir_bits (self->carried->type)
      || !ir_is_inside (value, self->in->loop))
    return NULL;
  self->budget--;
  switch (value->op)
    {
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD:
      return offset_of_sum (self, value);
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_BITCAST:
      self->exact &= value->op == IR_SEXT || value->flags & IR_NSW;
      return offset_of (self, ir_operand (value, 0));
    default:
      return match_choice (value, &either) ? offset_of_choice (self, &either)
                                           : NULL;
    }
}

inductions *
inductions_of (ir_function *fn, ir_node *loop, arena *scratch)
{
  inductions *self = ARENA_NEW (scratch, inductions);
  *self = (inductions){ .fn = fn,
                        .scratch = scratch,
                        .loop = loop,
                        .invariants = recomputer_before (fn, loop, scratch),
                        .strides
                        = ARENA_ARRAY (scratch, stride, loop->results.count) };
  premises_from (&self->going_on, ir_go_on (loop), true);
  for (unsigned i = 0; i < loop->results.count; i++)
    if (is_countable (ir_carried (loop, i)->type))
      {
        search walk = { self, ir_carried (loop, i), BUDGET, true };
        self->strides[i].step = offset_of (&walk, *ir_next (loop, i));
        self->strides[i].flags = walk.exact ? IR_NSW : 0;
      }
  return self;
}

/* Values that derive from inductions.  */

static ir_node *step_of (search *, ir_node *value);

static ir_node *
step_of_product (search *self, ir_node *product)
{
  ir_node *varying = ir_operand (product, 0), *by = ir_operand (product, 1);
  ir_node *factor = invariant_amount (self, by);
  if (product->op == IR_SHL)
    factor = by->op == IR_CONST && by->imm >= 0 && by->imm < 31
                 ? ir_i64 (&self->in->invariants.at, (int64_t)1 << by->imm)
                 : NULL;
  else if (!factor)
    {
      factor = invariant_amount (self, varying);
      varying = by;
    }
  return combine (self, IR_MUL, product, step_of (self, varying), factor);
}

/* An extension advances evenly only if its operand does not wrap.  */
static ir_node *
step_of_extension (search *self, ir_node *extension)
{
  bool was_exact = self->exact;
  self->exact = true;
  ir_node *step = step_of (self, ir_operand (extension, 0));
  step = self->exact ? step : NULL;
  self->exact = was_exact;
  return step;
}

static ir_node *
step_of_argument (search *self, const ir_node *argument)
{
  const ir_node *loop = self->in->loop;
  unsigned index;
  if (ir_counted_loop (argument) == loop)
    return ir_i64 (&self->in->invariants.at, (int64_t)loop->imm);
  if (carrying_loop (argument, &index) != loop)
    return NULL;
  self->exact &= self->in->strides[index].flags == IR_NSW;
  return self->in->strides[index].step;
}

static ir_node *
step_of (search *self, ir_node *value)
{
  if (!self->budget || !is_countable (value->type))
    return NULL;
  self->budget--;
  if (recompute (&self->in->invariants, value))
    return ir_i64 (&self->in->invariants.at, 0);
  switch (value->op)
    {
    case IR_ARG:
      return step_of_argument (self, value);
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD:
      {
        ir_node *left = step_of (self, ir_operand (value, 0));
        return combine (self, value->op == IR_SUB ? IR_SUB : IR_ADD, value,
                        left, step_of (self, ir_operand (value, 1)));
      }
    case IR_MUL:
    case IR_SHL:
      return step_of_product (self, value);
    case IR_SEXT:
      return step_of_extension (self, value);
    case IR_TRUNC:
    case IR_BITCAST:
      self->exact &= (value->flags & IR_NSW) != 0;
      return step_of (self, ir_operand (value, 0));
    default:
      return NULL;
    }
}

stride
stride_of (inductions *self, ir_node *value)
{
  search walk = { self, NULL, BUDGET, true };
  ir_node *step = step_of (&walk, value);
  return (stride){ step, walk.exact ? IR_NSW : 0 };
}

/* Closed forms.  */

typedef struct closer
{
  inductions *in;
  ir_builder inside, before;
  ir_node *done;  /* How many iterations came before this one.  */
  ir_node *trips; /* Null if the loop can end early.  */
  ir_map replaced;
} closer;

static ir_node *
iterations_done (ir_builder *b, const ir_node *loop)
{
  ir_node *distance
      = edit_exact (b, IR_SUB, ir_counter (loop), ir_lower (loop));
  return edit_folded (b, IR_UDIV, 0, distance, ir_i64 (b, (int64_t)loop->imm));
}

static ir_node *
trip_count (ir_builder *b, const ir_node *loop, arena *scratch)
{
  range_analysis *ranges = range_analysis_in (scratch);
  ir_node *lower = ir_lower (loop), *upper = ir_upper (loop);
  ir_node *span, *step = ir_i64 (b, (int64_t)loop->imm);
  /* The first form lets the bounds' common terms cancel.  */
  if (range_proved_flags ((int_operation){ IR_SUB, 0, IR_I64, IR_I64 },
                          range_in (ranges, upper, loop->block),
                          range_in (ranges, lower, loop->block))
      & IR_NSW)
    span = ir_binary_imm (b, IR_SMAX, edit_exact (b, IR_SUB, upper, lower), 0);
  else
    span = edit_exact (b, IR_SUB, ir_binary (b, IR_SMAX, upper, lower), lower);
  span = edit_folded (b, IR_ADD, 0, span, ir_i64 (b, (int64_t)loop->imm - 1));
  return edit_folded (b, IR_UDIV, 0, span, step);
}

/* Whether no part of a closed form overflows in 64 bits.  */
static bool
fits_64_bits (const ir_node *initial, stride by)
{
  if (initial->type == IR_PTR || ir_bits (initial->type) < 64)
    return by.flags;
  return by.flags & IR_NSW
         && (ir_is_const (initial, 0)
             || (by.step->op == IR_CONST && by.step->imm < SMALL_STEP
                 && by.step->imm > -SMALL_STEP));
}

/* INITIAL after COUNT steps.  */
static ir_node *
advanced (ir_builder *b, ir_node *initial, stride by, ir_node *count)
{
  unsigned flags = fits_64_bits (initial, by) ? IR_NSW : 0;
  ir_node *distance = edit_folded (b, IR_MUL, flags, count, by.step);
  if (initial->type == IR_PTR)
    return ir_binary (b, IR_PTRADD, initial, distance);
  ir_op extension = by.flags == IR_NUW ? IR_ZEXT : IR_SEXT;
  ir_node *wide
      = edit_flagged (b, IR_ADD, flags,
                      edit_resized (b, extension, IR_I64, initial), distance);
  if (initial->type == IR_I64)
    return wide;
  ir_node *narrow = ir_convert (b, IR_TRUNC, initial->type, wide);
  narrow->flags = by.flags;
  return narrow;
}

/* What the loop yields for carried value INDEX when its counter is AT, if
   that depends on nothing else that varies.  */
static ir_node *
next_at (closer *self, ir_builder b, unsigned index, ir_node *at)
{
  ir_node *loop = self->in->loop;
  recomputer copier = recomputer_before (b.fn, loop, self->in->scratch);
  copier.at = b;
  copier.plain_only = true;
  ir_map_put (&copier.given, ir_counter (loop), at);
  return recompute (
      &copier, premises_resolve (&self->in->going_on, *ir_next (loop, index)));
}

static ir_node *
one_step_back (ir_builder *b, const ir_node *loop, ir_node *counter)
{
  return edit_folded (b, IR_SUB, 0, counter, ir_i64 (b, (int64_t)loop->imm));
}

/* Whether carried value INDEX starts as an iteration before the first would
   have left it.  */
static bool
starts_in_step (closer *self, unsigned index)
{
  ir_node *loop = self->in->loop, *initial = *ir_initial (loop, index);
  ir_node *before = one_step_back (&self->before, loop, ir_lower (loop));
  ir_node *mark = ir_binary_imm (&self->before, IR_ADD, before, 0);
  ir_node *value = next_at (self, self->before, index, before);
  for (ir_node *node = mark; node != loop; node = node->next)
    node->flags = 0;
  linear_form gap;
  return is_countable (initial->type)
         && linear_difference (value, initial, &gap) && !gap.count
         && !ir_wrap (initial->type, gap.constant);
}

/* Carried value INDEX may be a function of the last counter: prev = i.  */
static void
close_lagging (closer *self, unsigned index)
{
  ir_node *loop = self->in->loop, *initial = *ir_initial (loop, index);
  ir_builder *b = &self->inside;
  ir_node *first = ir_binary (b, IR_EQ, ir_counter (loop), ir_lower (loop));
  ir_node *value
      = next_at (self, *b, index, one_step_back (b, loop, ir_counter (loop)));
  if (!value)
    return;
  if (starts_in_step (self, index))
    /* The source made no promises about that iteration.  */
    for (ir_node *node = first; node != b->before; node = node->next)
      node->flags = 0;
  else
    value = ir_select (b, first, initial, value);
  edit_replace (&self->replaced, ir_carried (loop, index), value);
  if (!self->trips || loop->imm != 1)
    return;

  b = &self->before;
  ir_node *last
      = next_at (self, *b, index, one_step_back (b, loop, ir_upper (loop)));
  ir_node *runs = ir_binary (b, IR_SLT, ir_lower (loop), ir_upper (loop));
  edit_replace (&self->replaced, loop->results.items[index],
                ir_select (b, runs, last, initial));
}

static void
close_carried (closer *self, unsigned index, const stride *known)
{
  ir_node *loop = self->in->loop, *initial = *ir_initial (loop, index);
  stride own = self->in->strides[index];
  stride by = known && known[index].step ? known[index] : own;
  if (!by.step)
    {
      close_lagging (self, index);
      return;
    }
  edit_replace (&self->replaced, ir_carried (loop, index),
                advanced (&self->inside, initial, by, self->done));
  if (own.step && self->trips)
    edit_replace (&self->replaced, loop->results.items[index],
                  advanced (&self->before, initial, own, self->trips));
}

bool
close_inductions (ir_function *fn, ir_node *loop, const stride *known,
                  arena *scratch)
{
  if (!loop->results.count)
    return false;
  closer self = { .in = inductions_of (fn, loop, scratch),
                  .inside = ir_before (fn, ir_body (loop)->first),
                  .before = ir_before (fn, loop),
                  .replaced = { .arena = scratch } };
  self.inside.location = loop->location;
  self.done = iterations_done (&self.inside, loop);
  if (ir_is_const (ir_go_on (loop), true))
    self.trips = trip_count (&self.before, loop, scratch);
  for (unsigned i = 0; i < loop->results.count; i++)
    close_carried (&self, i, known);
  return edit_update_block (&self.replaced, loop->block);
}
