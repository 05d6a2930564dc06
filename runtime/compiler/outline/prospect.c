/* Whether the optimiser could ever gain on some code.
   SPDX-License-Identifier: GPL-3.0-or-later

     while (op < end)                    No count.
       for (i = 0; i < *op; i++)         A copy of bytes.      =>   none
         *to++ = from[i];

   The signature and the guards are not known yet, so all that they could
   settle is taken to turn out well: no arrays overlap, no counter wraps, and a
   loop is as long as its types allow.  What is left is what no step can mend.

   1. Invariant loads leave the loops, which are then counted.
   2. From the inside out, `rule_out' asks if each loop has a parallel form.  A
      step that takes a new kind of loop must be let through there.
   3. Serial code around such loops is worth a region only if it is small, and
      most of the time goes to them.  */

#include "outline/prospect.h"

#include "analysis/access.h"
#include "analysis/linear.h"
#include "analysis/range.h"
#include "analysis/work.h"
#include "outline/calls.h"
#include "outline/cycle.h"
#include "scalar/count.h"
#include "scalar/float-status.h"
#include "scalar/opt.h"
#include "scalar/steering.h"

enum
{
  /* Less work than this does not pay for the frame and a variant's guards.  */
  LEAST_WORK = 1024,
  /* Fewer iterations do not fill vectors; a search starts with scalar ones. */
  LEAST_TRIPS = 8,
  LEAST_SEARCH_TRIPS = 65,
  /* Of a loop whose count is not known; and if that is a run in the data.  */
  LIKELY_TRIPS = 64,
  RUN_TRIPS = 4,
  /* The work of an iteration that does little but move data.  */
  LIGHT_WORK = 8,
  /* The work of an iteration that pays for a pass of its own.  */
  SEPARABLE_WORK = 3,
  /* The nodes that a region may have outside its parallel loops.  */
  MAX_SERIAL_SIZE = 250
};

/* What a block or a loop amounts to.  */
typedef struct tally
{
  double most_work;
  double likely_work, parallel_work;
  unsigned size, serial_size, accesses;
  bool has_gain;       /* Some loop would gain by itself.  */
  bool has_full_gain;  /* And no part of that loop need keep its order.  */
  bool has_cycles;     /* Part of this very loop must.  */
  davit_reason reason; /* Why the first serial loop is so.  */
  bool only_moves;     /* The first loop is a plain copy or fill.  */
} tally;

typedef struct prospector
{
  arena *scratch;
  range_analysis *ranges;
} prospector;

/* Counting.  */

static bool
is_stored_in (const ir_node *address, const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_STORE
        && edit_same_expression (ir_operand (node, 0), address))
      return true;
  return false;
}

static bool
looks_invariant (const ir_node *node, const ir_node *loop)
{
  if (node->op != IR_LOAD && !(ir_traits (node) & IR_PURE))
    return false;
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_inside (*operand, loop))
      return false;
  return node->op != IR_LOAD || !is_stored_in (ir_operand (node, 0), loop);
}

static void
hoist_hopefully (ir_block *block)
{
  IR_FOR_EACH_NODE (control, block)
    {
      for (ir_node *node
           = ir_is_loop (control) ? ir_body (control)->first : NULL,
           *next;
           node; node = next)
        {
          next = ir_next_nested (node, ir_body (control));
          if (looks_invariant (node, control))
            ir_move_before (node, control);
        }
      for (unsigned i = 0; i < 2 && control->blocks[i]; i++)
        hoist_hopefully (control->blocks[i]);
    }
}

/* By how much the first operand of NODE, an address or an index, moves in each
   iteration of LOOP; or zero if that is not a constant.  */
static ir_int
stride_of (const ir_node *node, const ir_node *loop)
{
  linear_form sum = linear_form_of (ir_operand (node, 0));
  ir_int stride = 0;
  for (linear_term *it = sum.terms; it < sum.terms + sum.count; it++)
    if (it->value == ir_counter (loop))
      stride = it->scale;
    else if (ir_is_inside (it->value, loop))
      return 0;
  return stride;
}

static bool
is_index_bound (const ir_node *node)
{
  return node->op == IR_ASSUME && node->type == IR_I64
         && ir_loop_around (node);
}

/* Leaves the bounds of indices standing, but out of the way of addresses.  */
static void
bypass_index_bounds (ir_function *fn, arena *scratch)
{
  ir_map bypassed = { .arena = scratch };
  IR_FOR_EACH_NESTED (node, fn->body)
    if (is_index_bound (node))
      ir_map_put (&bypassed, node, ir_operand (node, 0));
  edit_update_block (&bypassed, fn->body);
}

static bool
is_always_reached (const ir_node *node, const ir_node *loop)
{
  for (node = ir_parent (node); node != loop; node = ir_parent (node))
    if (node->op == IR_IF)
      return false;
  return true;
}

/* How long LOOP can go on before an index leaves its array, or else TRIPS.  */
static ir_int
trips_in_arrays (const ir_node *loop, ir_int trips)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    {
      bool is_index = is_index_bound (node) && is_always_reached (node, loop);
      ir_int step = is_index ? stride_of (node, loop) : 0;
      if (!step)
        continue;
      ir_int span = ir_operand (node, 2)->imm - ir_operand (node, 1)->imm;
      ir_int most = span / (step < 0 ? -step : step) + 1;
      trips = most < trips ? most : trips;
    }
  return trips;
}

static double
most_trips (prospector *self, const ir_node *loop)
{
  if (loop->op != IR_FOR)
    return (double)INT64_MAX;
  linear_form span;
  ir_int trips
      = linear_difference (ir_upper (loop), ir_lower (loop), &span)
                && !span.count
            ? span.constant
            : range_in (self->ranges, ir_upper (loop), loop->block).upper
                  - range_in (self->ranges, ir_lower (loop), loop->block)
                        .lower;
  return trips > 0 ? (double)trips_in_arrays (loop, trips) : 0;
}

/* Counts the loops that the step `count-ahead' would.  Returns whether there
   were any.  */
static bool
count_by_steering (ir_function *fn, ir_block *block, arena *scratch)
{
  bool found = false;
  IR_FOR_EACH_NODE_SAFE (node, block)
    {
      steering exit;
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        found |= count_by_steering (fn, node->blocks[i], scratch);
      if (!ir_is_loop (node) || !find_exit_steering (scratch, node, &exit))
        continue;
      ir_builder b = ir_before (fn, node);
      peel_counted (fn, node, ir_emit (&b, IR_INPUT, IR_I64, 0, NULL));
      found = true;
    }
  return found;
}

/* Kinds of loop.  */

/* Whether LOOP, a `for', only clears memory, or only fills or copies runs of
   bytes, words or records.  These are mostly short, and libc is as quick.  */
static bool
only_moves_data (const ir_node *loop)
{
  ir_type type = IR_VOID;
  ir_int stride = 0, copied = 0;
  bool has_floats = false, has_records = false, shuffles = false;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    {
      if (node->blocks[0] || node->op == IR_CALL)
        return false;
      if (node->op != IR_STORE)
        continue;
      const ir_node *value = ir_operand (node, 1);
      bool is_fixed = !ir_is_inside (value, loop);
      if (!is_fixed && value->op != IR_LOAD && value->type != IR_PTR)
        return false;
      has_records |= value->type == IR_PTR || (type && type != value->type);
      type = value->type;
      has_floats |= ir_is_float (type) && !ir_is_const (value, 0);
      if (is_fixed || value->op != IR_LOAD)
        continue;
      stride = stride_of (node, loop);
      copied += ir_bytes (type);
      shuffles |= stride_of (value, loop) != stride;
    }
  shuffles |= copied && (!stride || copied < stride || copied < -stride);
  return type && !loop->results.count && !has_floats
         && (has_records || !shuffles);
}

/* Whether lanes could find where LOOP, a `for', leaves early.  A search
   through bytes is mostly for the end of a word or of a match, also where
   `xor' compares several at once.  */
static davit_reason
rule_out_search (prospector *self, ir_node *loop)
{
  node_set tested = { .arena = self->scratch };
  add_slice (&tested, ir_go_on (loop), loop);
  bool has_numbers = false;
  for (unsigned i = 0; i < loop->results.count; i++)
    if (set_has (&tested, ir_carried (loop, i)))
      return DAVIT_REASON_UNCOUNTED;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node) || node->op == IR_STORE)
      return DAVIT_REASON_UNCOUNTED;
    else if (node->op == IR_XOR && node->type != IR_BOOL
             && set_has (&tested, node))
      return DAVIT_REASON_BYTEWISE;
    else if (node->op == IR_LOAD && set_has (&tested, node))
      {
        if (node->type == IR_PTR
            || loads_behind (self->scratch, ir_operand (node, 0), loop).count)
          return DAVIT_REASON_UNCOUNTED;
        has_numbers |= node->type != IR_I8;
      }
  return !has_numbers                                   ? DAVIT_REASON_BYTEWISE
         : most_trips (self, loop) < LEAST_SEARCH_TRIPS ? DAVIT_REASON_SLIGHT
                                                        : DAVIT_REASON_NONE;
}

/* Serial cycles.  */

typedef struct shares
{
  const node_set *cycles;
  double serial, rest;
  double float_rest; /* The part of REST that is arithmetic on floats.  */
} shares;

static double
likely_trips (prospector *self, const ir_node *loop)
{
  double most = most_trips (self, loop);
  return loop->op != IR_FOR    ? RUN_TRIPS
         : most < LIKELY_TRIPS ? most
                               : LIKELY_TRIPS;
}

static bool
holds_serial_store (const ir_block *block, const node_set *serial)
{
  IR_FOR_EACH_NESTED (node, block)
    if (node->op == IR_STORE && set_has (serial, node))
      return true;
  return false;
}

/* How closely a block is tied to the cycles.  */
typedef enum bond
{
  LOOSE,
  /* It has a store of theirs.  Only floats would be worth taking out.  */
  TANGLED,
  BOUND /* They decide whether it runs.  */
} bond;

/* Adds BLOCK, which runs so many TIMES.  */
static void
add_shares (prospector *self, shares *total, const ir_block *block,
            double times, bond tie)
{
  IR_FOR_EACH_NODE (node, block)
    {
      bond own = set_has (total->cycles, node) ? BOUND : tie;
      bool is_free
          = own == LOOSE || (own == TANGLED && ir_is_float (node->type));
      /* What stays in one place would be kept in a register.  */
      if (!ir_is_load_or_store (node)
          || ir_is_inside (ir_operand (node, 0), ir_loop_around (node)))
        *(is_free ? &total->rest : &total->serial)
            += times * (double)work_of (node);
      if (is_free && ir_is_float (node->type) && node->op != IR_LOAD)
        total->float_rest += times * (double)work_of (node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        add_shares (
            self, total, node->blocks[i],
            ir_is_loop (node) ? times * likely_trips (self, node) : times,
            own == LOOSE && holds_serial_store (node->blocks[i], total->cycles)
                ? TANGLED
                : own);
    }
}

/* Whether TEST can fail on data alone, whatever the SERIAL nodes give.  */
static bool
is_sieve (const ir_node *test, const node_set *serial, const ir_node *loop)
{
  if (test->op == IR_AND && set_has (serial, test))
    return is_sieve (ir_operand (test, 0), serial, loop)
           || is_sieve (ir_operand (test, 1), serial, loop);
  return !set_has (serial, test) && ir_is_inside (test, loop);
}

/* Whether lanes could find the iterations of LOOP that store anything.  */
static bool
is_filter (const ir_node *loop, const node_set *serial)
{
  unsigned branches = 0;
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op != IR_YIELD && ir_nested_traits (node) & IR_WRITES)
      {
        if (node->op != IR_IF || !is_empty_block (node->blocks[1])
            || !is_sieve (ir_operand (node, 0), serial, loop))
          return false;
        branches++;
      }
  return branches == 1 && is_innermost (loop);
}

/* Enough must be left of LOOP once its cycles have a loop of their own.  */
static davit_reason
rule_out_cycles (prospector *self, ir_node *loop, tally *whole)
{
  node_set serial = serial_cycles (self->scratch, loop);
  whole->has_cycles = serial.count;
  shares total = { .cycles = &serial };
  add_shares (self, &total, ir_body (loop), 1, LOOSE);
  if (!serial.count || total.rest >= 2 * total.serial + SEPARABLE_WORK
      || total.float_rest >= total.serial + LIGHT_WORK
      || is_filter (loop, &serial))
    return DAVIT_REASON_NONE;
  for (unsigned i = 0; i < loop->results.count; i++)
    if (serial.count == 1 && (*ir_next (loop, i))->op == IR_FADD
        && set_has (&serial, *ir_next (loop, i)))
      return DAVIT_REASON_FLOAT_REDUCTION;
  return DAVIT_REASON_RECURRENCE;
}

/* Why neither threads nor lanes could share out the iterations of LOOP, whose
   own tally is WHOLE; or else DAVIT_REASON_NONE.  */
static davit_reason
rule_out (prospector *self, ir_node *loop, tally *whole)
{
  if (loop->flags & IR_INDEPENDENT)
    return DAVIT_REASON_NONE;
  if (loop->flags & IR_RARE)
    return DAVIT_REASON_BYTEWISE;
  if (loop->op != IR_FOR)
    return DAVIT_REASON_UNCOUNTED;
  double trips = most_trips (self, loop);
  if (trips < 2
      || (trips < LEAST_TRIPS
          && (whole->most_work < LEAST_WORK || whole->size > SMALL_REGION)))
    return DAVIT_REASON_SLIGHT;
  if (whole->accesses > MAX_ACCESSES)
    return DAVIT_REASON_TOO_COMPLEX;
  if (!calls_look_promising (self->scratch, loop, whole->has_full_gain))
    return DAVIT_REASON_UNKNOWN_CALL;
  if (ir_is_inside (ir_go_on (loop), loop))
    return rule_out_search (self, loop);
  if (only_moves_data (loop))
    return DAVIT_REASON_BYTEWISE;
  return rule_out_cycles (self, loop, whole);
}

/* Adding up.  */

static tally tally_block (prospector *, const ir_block *);

static void
add_tally (tally *total, tally more)
{
  total->most_work += more.most_work;
  total->likely_work += more.likely_work;
  total->parallel_work += more.parallel_work;
  total->size += more.size;
  total->accesses += more.accesses;
  total->serial_size += more.serial_size;
  total->has_gain |= more.has_gain;
  total->has_full_gain |= more.has_full_gain;
  if (!total->reason)
    total->reason = more.reason, total->only_moves = more.only_moves;
}

/* Whether the loop around LOOP reads its count from the data, as a decoder
   does the length of a run.  */
static bool
is_run (prospector *self, const ir_node *loop)
{
  const ir_node *outer = ir_loop_around (loop);
  return outer && loop->op == IR_FOR
         && loads_behind (self->scratch, ir_upper (loop), outer).count;
}

static tally
tally_loop (prospector *self, ir_node *loop)
{
  tally whole = tally_block (self, ir_body (loop));
  bool is_short = whole.likely_work < LIGHT_WORK && is_run (self, loop);
  double trips = is_short ? RUN_TRIPS : likely_trips (self, loop);
  whole.most_work
      = (whole.most_work + ITERATION_WORK) * most_trips (self, loop);
  whole.likely_work = (whole.likely_work + ITERATION_WORK) * trips;
  whole.parallel_work *= trips;
  whole.reason = rule_out (self, loop, &whole);
  whole.only_moves = whole.reason == DAVIT_REASON_BYTEWISE
                     && ir_is_const (ir_go_on (loop), true);
  if (!whole.reason && !is_short)
    {
      whole.parallel_work = whole.likely_work;
      whole.serial_size = 0;
      whole.has_gain |= whole.most_work >= LEAST_WORK;
      whole.has_full_gain |= whole.has_gain && !whole.has_cycles;
    }
  else if (whole.reason == DAVIT_REASON_BYTEWISE)
    whole.likely_work = 0; /* It takes the same time on any path.  */
  return whole;
}

static tally
tally_block (prospector *self, const ir_block *block)
{
  tally total = { 0 };
  IR_FOR_EACH_NODE (node, block)
    {
      double work = (double)work_of (node);
      unsigned size = node->op != IR_INPUT && node->op != IR_YIELD;
      add_tally (&total, (tally){ work, work, .size = size,
                                  .accesses = ir_is_load_or_store (node),
                                  .serial_size = size });
      if (ir_is_loop (node))
        add_tally (&total, tally_loop (self, node));
      else
        for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
          add_tally (&total, tally_block (self, node->blocks[i]));
    }
  return total;
}

static prospect
judge (tally whole)
{
  if (whole.most_work < LEAST_WORK)
    return (prospect){ PROSPECT_NONE, .reason = DAVIT_REASON_SLIGHT };
  prospect found = { PROSPECT_WHOLE, .size = whole.size };
  bool is_bulky = whole.serial_size > MAX_SERIAL_SIZE
                  || (whole.reason && whole.size > SMALL_REGION);
  if (whole.has_gain)
    return is_bulky
               ? (prospect){ PROSPECT_INSIDE, .reason = DAVIT_REASON_BULK }
               : found;

  /* Short loops gain only in the region of the one around them.  */
  double least_share = is_bulky ? 0.9 : 0.5;
  if (whole.parallel_work > least_share * whole.likely_work)
    return found;
  return (prospect){ PROSPECT_NONE,
                     whole.reason ? whole.reason : DAVIT_REASON_SLIGHT,
                     .only_moves = whole.only_moves };
}

/* A large region needs a parallel loop around it.  Most fail at a glance, and
   counting all their loops would slow the build.  */
static davit_reason
rule_out_large (ir_function *fn)
{
  unsigned size = 0;
  ir_node *outermost = NULL;
  IR_FOR_EACH_NESTED (node, fn->body)
    {
      size += node->op != IR_INPUT && node->op != IR_YIELD;
      if (!outermost && ir_is_loop (node))
        outermost = node;
    }
  return size > SMALL_REGION && outermost && !can_count_roughly (fn, outermost)
             ? DAVIT_REASON_UNCOUNTED
             : DAVIT_REASON_NONE;
}

/* Whether the outermost loop of FN has a parallel form.  Those inside it have
   regions of their own.  */
static prospect
judge_linked (prospector *self, const ir_function *fn)
{
  ir_node *loop = fn->body->first;
  while (loop && !ir_is_loop (loop))
    loop = ir_next_nested (loop, fn->body);
  tally whole = loop ? tally_loop (self, loop) : (tally){ 0 };
  bool is_wanted = loop && !whole.reason && whole.most_work >= LEAST_WORK
                   && whole.size <= SMALL_REGION;
  return (prospect){ is_wanted ? PROSPECT_WHOLE : PROSPECT_INSIDE,
                     .size = whole.size };
}

prospect
prospect_of (ir_function *fn, bool is_linked)
{
  status_ignore_flags (fn);
  hoist_hopefully (fn->body);
  davit_reason reason = rule_out_large (fn);
  if (reason)
    return (prospect){ PROSPECT_INSIDE, .reason = reason };
  opt_simplify (fn, fn->body);
  count_loops_roughly (fn);

  prospector self = { .scratch = arena_new () };
  if (count_by_steering (fn, fn->body, self.scratch))
    {
      opt_simplify (fn, fn->body);
      count_loops_roughly (fn);
    }
  self.ranges = range_analysis_in (self.scratch);
  bypass_index_bounds (fn, self.scratch);
  prospect found = is_linked ? judge_linked (&self, fn)
                             : judge (tally_block (&self, fn->body));
  arena_free (self.scratch);
  return found;
}
