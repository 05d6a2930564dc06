/* Estimating how much a region will do.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i = 0 to n
       for j = 0 to i                   =>     n * (1 + n / 2 * 5)
         (four ops)

   The estimate runs on every call, so it is short before it is exact.  A loop
   costs its trip count times one iteration from its middle.  */

#include "analysis/work.h"

#include "analysis/linear.h"
#include "analysis/recompute.h"

enum
{
  /* The most that a loop with an early exit is believed to run, inside
     another and by itself.  */
  INNER_SEARCH_TRIPS = 64,
  OUTER_SEARCH_TRIPS = 1 << 24
};

typedef struct cost cost;

/* A cost that is paid some number of TIMES.  */
typedef struct repetition
{
  ir_node *times;
  cost *each;
} repetition;

struct cost
{
  int64_t fixed;
  VEC (repetition) repeated;
};

typedef struct estimator
{
  arena *scratch;
  recomputer sample;
  unsigned loop_depth;
  bool guessed;
} estimator;

int64_t
work_of (const ir_node *node)
{
  switch (node->op)
    {
    case IR_INPUT:
    case IR_OUTPUT:
    case IR_SPECULATIVE_LOAD:
    case IR_YIELD:
    case IR_LOCAL:
    case IR_ASSUME:
    case IR_PTRADD:
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
    case IR_BITCAST:
      return 0;
    case IR_MUL: /* By a constant, it is mostly part of an address.  */
      return ir_operand (node, 1)->op != IR_CONST;
    case IR_FDIV:
    case IR_SQRT:
      return 6;
    case IR_CALL:
      return node->flags & IR_FATAL ? 0 : node->flags & IR_LIBC ? 12 : 30;
    default:
      if (is_division (node))
        return ir_operand (node, 1)->op == IR_CONST ? 4 : 12;
      return 1;
    }
}

/* Adding up.  Loops with one trip count share a multiplication.  */

static void add_cost (estimator *, cost *total, const cost *more);

static void
add_repeated (estimator *self, cost *total, ir_node *times, cost *each)
{
  VEC_FOR_EACH (it, total->repeated)
    if (edit_same_expression (it->times, times))
      {
        add_cost (self, it->each, each);
        return;
      }
  VEC_PUSH (self->scratch, total->repeated, (repetition){ times, each });
}

static void
add_cost (estimator *self, cost *total, const cost *more)
{
  total->fixed += more->fixed;
  VEC_FOR_EACH (it, more->repeated)
    add_repeated (self, total, it->times, it->each);
}

static ir_node *
emit_cost (ir_builder *b, const cost *total)
{
  ir_node *sum = ir_i64 (b, 0);
  VEC_FOR_EACH (it, total->repeated)
    {
      ir_node *each = emit_cost (b, it->each);
      sum = edit_folded (b, IR_ADD, 0, sum,
                         edit_folded (b, IR_MUL, 0, it->times, each));
    }
  return edit_folded (b, IR_ADD, 0, sum, ir_i64 (b, total->fixed));
}

/* Control.  */

static cost *cost_of_block (estimator *, const ir_block *);

static void
add_branch (estimator *self, cost *total, const ir_node *branch)
{
  ir_builder *b = &self->sample.at;
  cost *arms[] = { cost_of_block (self, branch->blocks[0]),
                   cost_of_block (self, branch->blocks[1]) };
  ir_node *test = arms[0]->repeated.count || arms[1]->repeated.count
                      ? recompute (&self->sample, ir_operand (branch, 0))
                      : NULL;
  if (test)
    {
      cost *once = ARENA_NEW (self->scratch, cost);
      ir_node *first = emit_cost (b, arms[0]),
              *second = emit_cost (b, arms[1]);
      once->fixed = 1;
      add_repeated (self, total, ir_select (b, test, first, second), once);
      return;
    }
  /* The dearer arm is the likelier: the other is often an exit.  */
  unsigned cheaper = arms[1]->fixed < arms[0]->fixed;
  arms[cheaper]->fixed = 0;
  add_cost (self, total, arms[0]);
  add_cost (self, total, arms[1]);
}

/* UPPER - LOWER of the `for' LOOP, or null.  Samples its counter.  */
static ir_node *
span_of (estimator *self, const ir_node *loop)
{
  ir_builder *b = &self->sample.at;
  ir_node *lower = recompute (&self->sample, ir_lower (loop));
  ir_node *upper = recompute (&self->sample, ir_upper (loop));
  if (lower && upper)
    {
      ir_node *sum = edit_folded (b, IR_ADD, 0, lower, upper);
      ir_map_put (&self->sample.given, ir_counter (loop),
                  edit_folded (b, IR_ASHR, 0, sum, ir_i64 (b, 1)));
      return edit_folded (b, IR_SUB, 0, upper, lower);
    }
  linear_form form;
  if (!linear_difference (ir_upper (loop), ir_lower (loop), &form))
    return NULL;
  ir_node *span = ir_i64 (b, form.constant);
  for (linear_term *it = form.terms; it < form.terms + form.count; it++)
    {
      ir_node *term = recompute (&self->sample, it->value);
      if (!term)
        return NULL;
      term = edit_resized (b, it->is_unsigned ? IR_ZEXT : IR_SEXT, IR_I64,
                           term);
      span = ir_binary (b, IR_ADD, ir_binary_imm (b, IR_MUL, term, it->scale),
                        span);
    }
  return span;
}

static ir_node *
trips_of (estimator *self, const ir_node *loop)
{
  ir_builder *b = &self->sample.at;
  ir_node *span = loop->op == IR_FOR ? span_of (self, loop) : NULL;
  bool runs_out = ir_is_const (ir_go_on (loop), true);
  self->guessed |= !span || !runs_out;
  if (!span)
    return ir_i64 (b, GUESSED_TRIPS);
  ir_node *trips = edit_folded (b, IR_SMAX, 0, span, ir_i64 (b, 0));
  trips = edit_folded (b, IR_UDIV, 0, trips, ir_i64 (b, (int64_t)loop->imm));
  if (runs_out)
    return trips;
  return ir_binary_imm (b, IR_SMIN, trips,
                        self->loop_depth ? INNER_SEARCH_TRIPS
                                         : OUTER_SEARCH_TRIPS);
}

/* In `for (len = 2; len <= n; len *= 2)' each iteration does about as much as
   the first.  */
static void
sample_first_iteration (estimator *self, const ir_node *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *initial = *ir_initial (loop, i);
      initial = initial->op == IR_UNDEF ? NULL
                                        : recompute (&self->sample, initial);
      if (initial)
        ir_map_put (&self->sample.given, ir_carried (loop, i), initial);
    }
}

static void
add_loop (estimator *self, cost *total, const ir_node *loop)
{
  ir_node *trips = trips_of (self, loop);
  if (loop->op == IR_WHILE)
    sample_first_iteration (self, loop);
  self->loop_depth++;
  cost *each = cost_of_block (self, ir_body (loop));
  self->loop_depth--;
  each->fixed += ITERATION_WORK;
  add_repeated (self, total, trips, each);
}

static cost *
cost_of_block (estimator *self, const ir_block *block)
{
  cost *total = ARENA_NEW (self->scratch, cost);
  const ir_node *end = block->last;
  for (const ir_node *node = block->first; node != end; node = node->next)
    if (node->op == IR_IF)
      add_branch (self, total, node);
    else if (ir_is_loop (node))
      add_loop (self, total, node);
    else
      total->fixed += work_of (node);
  return total;
}

/* The sign of a lone product tells as much as clamping its factor would.  */
static void
let_go_negative (repetition *only)
{
  if (only->times->op == IR_SMAX
      && ir_is_const (ir_operand (only->times, 1), 0))
    only->times = ir_operand (only->times, 0);
}

/* What is not in reach of the guard is taken to be a modest count.  */
static void
sample_speculative_load (estimator *self, ir_node *speculative)
{
  ir_builder *b = &self->sample.at;
  ir_node *safe = ir_operand (speculative, 1), *value = speculative;
  if (ir_is_const (safe, false))
    return;
  if (!ir_is_const (safe, true) && ir_is_int (speculative->type))
    value = ir_select (b, safe, speculative,
                       ir_const (b->fn, speculative->type, GUESSED_TRIPS));
  ir_map_put (&self->sample.given, speculative, value);
}

ir_node *
work_estimate (ir_function *fn, bool *guessed, arena *scratch)
{
  estimator self
      = { .scratch = scratch,
          .sample = recomputer_before (fn, fn->body->last, scratch) };
  self.sample.loop = NULL;
  self.sample.plain_only = true;
  IR_FOR_EACH_NODE (node, fn->body)
    if (node->op == IR_INPUT)
      ir_map_put (&self.sample.given, node, node);
    else if (node->op == IR_SPECULATIVE_LOAD)
      sample_speculative_load (&self, node);

  cost *total = cost_of_block (&self, fn->body);
  *guessed = self.guessed;
  /* What is outside the loops is not worth an instruction.  */
  total->fixed = 0;
  if (total->repeated.count == 1)
    let_go_negative (total->repeated.items);
  return emit_cost (&self.sample.at, total);
}
