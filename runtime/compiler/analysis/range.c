/* Value ranges, worked out on demand.
   SPDX-License-Identifier: GPL-3.0-or-later

     n = assume m, 0, 100              [0, 100]
     for i = 0 to n                    [0, 99]
       k = mul i, 4                    [0, 396], a multiple of 4
       if slt k, 10
         ...                           here k is in [0, 8]

   The rules for single ops are in range-rules.c.  This file follows the flow
   of values: through choices, around loops, and under the facts that hold in
   a block.  */

#include "analysis/range.h"

#include "analysis/edit.h"
#include "analysis/premise.h"
#include "analysis/range-float.h"
#include "analysis/range-rules.h"

enum
{
  /* How far behind a value to look, for its own range and under facts.  */
  MAX_DEPTH = 160,
  MAX_DEPTH_UNDER_FACTS = 5,
  /* How many nodes may lie between a carried value and its next one.  */
  DRIFT_BUDGET = 64
};

/* A comparison that is true, in a list that inner blocks extend.  */
typedef struct fact
{
  ir_op op;
  const ir_node *left, *right;
  const struct fact *outer;
} fact;

/* What is known of one node.  Each part is valid while its stamp is
   current.  */
typedef struct entry
{
  value_range range;
  unsigned stamp;

  /* The last answer under facts.  */
  value_range refined;
  const fact *refined_under;
  unsigned refined_stamp, refined_depth;

  /* For a control node, the facts in each block.  */
  const fact *facts[2];
  unsigned facts_stamp[2];

  bool in_progress;
} entry;

/* A carried value depends on itself.  While it is being worked out it counts
   as unbounded, and answers that rest on that are drafts, which are dropped
   when it is done.  */
struct range_analysis
{
  ir_map entries;
  unsigned stamp, draft_stamp;
  unsigned depth, open_cycles;
  bool used_draft;
};

range_analysis *
range_analysis_in (arena *memory)
{
  range_analysis *self = ARENA_NEW (memory, range_analysis);
  self->entries.arena = memory;
  range_forget (self);
  return self;
}

range_analysis *
range_analysis_new (ir_function *fn)
{
  return range_analysis_in (fn->arena);
}

void
range_forget (range_analysis *self)
{
  self->stamp = ++self->draft_stamp;
  self->draft_stamp++;
}

static entry *
entry_of (range_analysis *self, const ir_node *node)
{
  entry *found = ir_map_get (&self->entries, node);
  if (!found)
    {
      found = ARENA_NEW (self->entries.arena, entry);
      ir_map_put (&self->entries, node, found);
    }
  return found;
}

static bool
is_current (range_analysis *self, unsigned stamp)
{
  self->used_draft |= stamp == self->draft_stamp;
  return stamp == self->stamp || stamp == self->draft_stamp;
}

static bool
begin_answer (range_analysis *self)
{
  bool outer_used_draft = self->used_draft;
  self->used_draft = false;
  return outer_used_draft;
}

/* The stamp for what was worked out since begin_answer.  */
static unsigned
end_answer (range_analysis *self, bool outer_used_draft)
{
  bool is_draft = self->used_draft && self->open_cycles;
  self->used_draft = is_draft || outer_used_draft;
  return is_draft ? self->draft_stamp : self->stamp;
}

/* Facts.  */

/* VALUE without the ops that keep its signed value.  */
static const ir_node *
bare (const ir_node *value)
{
  while ((value->op == IR_SEXT && ir_is_int (ir_operand (value, 0)->type))
         || (value->op == IR_TRUNC && value->flags & IR_NSW)
         || value->op == IR_ASSUME || value->op == IR_SPLAT)
    value = ir_operand (value, 0);
  return value;
}

static const fact *
add_plain_fact (range_analysis *self, const fact *outer, ir_op op,
                const ir_node *left, const ir_node *right)
{
  fact *added = ARENA_NEW (self->entries.arena, fact);
  *added = (fact){ op, left, right, outer };
  return added;
}

/* What is below a minimum is below both its operands.  */
static const fact *
add_fact (range_analysis *self, const fact *outer, ir_op op,
          const ir_node *left, const ir_node *right)
{
  bool is_signed_order = op == IR_SLT || op == IR_SLE;
  for (unsigned i = 0; i < 2 && is_signed_order; i++)
    if (bare (right)->op == IR_SMIN && bare (left)->op != IR_SMAX)
      outer = add_plain_fact (self, outer, op, left,
                              ir_operand (bare (right), i));
    else if (bare (left)->op == IR_SMAX)
      outer = add_plain_fact (self, outer, op, ir_operand (bare (left), i),
                              right);
  return add_plain_fact (self, outer, op, left, right);
}

static const fact *
add_test (range_analysis *self, const fact *facts, ir_node *test, bool truth)
{
  premises known;
  premises_from (&known, test, truth);
  for (premise *it = known.items; it < known.items + known.count; it++)
    if (is_comparison (it->test))
      {
        comparison holds = comparison_of (it->test, it->truth);
        facts = add_fact (self, facts, holds.op, holds.left, holds.right);
      }
  return facts;
}

static const fact *
add_bounds (range_analysis *self, const fact *facts, const ir_node *loop)
{
  facts = add_fact (self, facts, IR_SLT, ir_lower (loop), ir_upper (loop));
  facts = add_fact (self, facts, IR_SLE, ir_lower (loop), ir_counter (loop));
  return add_fact (self, facts, IR_SLT, ir_counter (loop), ir_upper (loop));
}

static const fact *
facts_in (range_analysis *self, const ir_block *block)
{
  const ir_node *owner = block ? block->owner : NULL;
  if (!owner)
    return NULL;
  entry *known = entry_of (self, owner);
  unsigned arm = block != owner->blocks[0];
  if (known->facts_stamp[arm] != self->stamp)
    {
      const fact *facts = facts_in (self, owner->block);
      if (owner->op == IR_IF)
        facts = add_test (self, facts, ir_operand (owner, 0), arm == 0);
      else if (owner->op == IR_FOR)
        facts = add_bounds (self, facts, owner);
      known->facts[arm] = facts;
      known->facts_stamp[arm] = self->stamp;
    }
  return known->facts[arm];
}

/* The outcomes that comparing two numbers can have.  */
enum
{
  LESS = 1,
  EQUAL = 2,
  GREATER = 4,
  ANY_ORDER = LESS | EQUAL | GREATER
};

static unsigned
orders_accepted (ir_op op)
{
  if (op == IR_EQ || op == IR_NE)
    return op == IR_EQ ? EQUAL : LESS | GREATER;
  return op == IR_SLT || op == IR_ULT ? LESS : LESS | EQUAL;
}

static unsigned
mirrored (unsigned orders)
{
  return (orders & EQUAL) | (orders & LESS ? GREATER : 0)
         | (orders & GREATER ? LESS : 0);
}

static bool
is_unsigned_order (ir_op op)
{
  return op == IR_ULT || op == IR_ULE;
}

/* The orders that HOLDS leaves for its operands, read as signed or not.  */
static unsigned
orders_left (range_analysis *self, const fact *holds, bool as_unsigned)
{
  unsigned orders = orders_accepted (holds->op);
  if (is_unsigned_order (holds->op) == as_unsigned || holds->op == IR_EQ)
    return orders;
  /* The two readings agree unless the signs differ.  */
  if (range_of (self, as_unsigned ? holds->left : holds->right).lower >= 0)
    return orders;
  return orders & EQUAL ? ANY_ORDER : LESS | GREATER;
}

/* A signed value as another plus a constant.  */
typedef struct shifted
{
  const ir_node *base;
  ir_int offset;
} shifted;

static shifted
as_shifted (const ir_node *value, bool as_unsigned)
{
  shifted found = { bare (value), 0 };
  while (!as_unsigned && found.base->op == IR_ADD && found.base->flags & IR_NSW
         && ir_bits (found.base->type) <= 64
         && ir_operand (found.base, 1)->op == IR_CONST)
    {
      found.offset += ir_operand (found.base, 1)->imm;
      found.base = bare (ir_operand (found.base, 0));
    }
  return found;
}

/* What ORDERS become when SHIFT is added to the left side.  */
static unsigned
shift_orders (unsigned orders, ir_int shift)
{
  if (shift <= 0)
    return shift ? mirrored (shift_orders (mirrored (orders), -shift))
                 : orders;
  if (orders & LESS)
    return orders == LESS && shift == 1 ? LESS | EQUAL : ANY_ORDER;
  return GREATER;
}

static unsigned
possible_orders (range_analysis *self, const fact *facts, const ir_node *left,
                 const ir_node *right, bool as_unsigned)
{
  shifted a = as_shifted (left, as_unsigned),
          b = as_shifted (right, as_unsigned);
  ir_int gap = a.offset - b.offset;
  unsigned orders = a.base == b.base ? shift_orders (EQUAL, gap) : ANY_ORDER;
  for (; facts; facts = facts->outer)
    {
      shifted c = as_shifted (facts->left, as_unsigned);
      shifted d = as_shifted (facts->right, as_unsigned);
      if (c.base == a.base && d.base == b.base)
        orders &= shift_orders (orders_left (self, facts, as_unsigned),
                                gap - (c.offset - d.offset));
      else if (c.base == b.base && d.base == a.base)
        orders
            &= shift_orders (mirrored (orders_left (self, facts, as_unsigned)),
                             gap + (c.offset - d.offset));
    }
  return orders;
}

/* The part of RANGE that can stand in one of ORDERS to a value of OTHER.  */
static value_range
constrain (value_range range, unsigned orders, value_range other)
{
  value_range allowed = range;
  bool strict = !(orders & EQUAL), single = other.lower == other.upper;
  if (range.lower == range.upper)
    return range;
  if (!(orders & GREATER) && other.upper > int_type_min (IR_I128))
    allowed.upper = other.upper - strict;
  else if (strict && single && other.upper == range.upper)
    allowed.upper--;
  if (!(orders & LESS) && other.lower < int_type_max (IR_I128))
    allowed.lower = other.lower + strict;
  else if (strict && single && other.lower == range.lower)
    allowed.lower++;
  return range_intersect (range, allowed);
}

static value_range
apply_fact (range_analysis *self, const fact *holds, const ir_node *value,
            value_range range)
{
  if (bare (holds->left) == value)
    {
      value_range bound = range_of (self, holds->right);
      if (is_unsigned_order (holds->op) && bound.lower >= 0)
        range = constrain (range, EQUAL | GREATER, range_single (0));
      return constrain (range, orders_left (self, holds, false), bound);
    }
  if (bare (holds->right) != value)
    return range;
  /* What is not negative has the same order in both readings.  */
  unsigned orders = range.lower >= 0 ? orders_accepted (holds->op)
                                     : orders_left (self, holds, false);
  return constrain (range, mirrored (orders), range_of (self, holds->left));
}

/* Ops.  */

static value_range refine (range_analysis *, const ir_node *value,
                           const fact *facts, unsigned depth);

static value_range
compare_under (range_analysis *self, const fact *facts, ir_op op,
               const ir_node *left, const ir_node *right, unsigned depth)
{
  unsigned orders
      = possible_orders (self, facts, left, right, is_unsigned_order (op));
  if (!(orders & ~orders_accepted (op)))
    return range_single (true);
  if (!(orders & orders_accepted (op)))
    return range_single (false);
  int_operation operation = { op, 0, IR_BOOL, ir_element (left->type) };
  return range_apply (operation, refine (self, left, facts, depth),
                      refine (self, right, facts, depth));
}

/* RANGE, that of the difference NODE, with the sign that FACTS give it.
   Where a counter is known, so are its bounds: n - i is positive.  */
static value_range
sign_difference (range_analysis *self, const ir_node *node, const fact *facts,
                 value_range range)
{
  const ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  for (unsigned i = 0; i < 2 && !facts; i++)
    {
      const ir_node *base = as_shifted (ir_operand (node, !i), false).base;
      facts = ir_counted_loop (base) ? facts_in (self, base->block) : NULL;
    }
  return constrain (range, possible_orders (self, facts, left, right, false),
                    range_single (0));
}

/* The range of the integer op NODE, from its operands under FACTS.  */
static value_range
operation_range (range_analysis *self, const ir_node *node, const fact *facts,
                 unsigned depth)
{
  const ir_node *left = ir_operand (node, 0);
  const ir_node *right = ir_operand (node, node->operands.count - 1);
  if (is_comparison (node))
    return compare_under (self, facts, node->op, left, right, depth);
  value_range range = range_apply (int_operation_of (node),
                                   refine (self, left, facts, depth),
                                   refine (self, right, facts, depth));
  if (node->op == IR_SUB && node->flags & IR_NSW)
    return sign_difference (self, node, facts, range);
  if (node->op == IR_MUL && node->flags & IR_NSW && left == right)
    return constrain (range, EQUAL | GREATER, range_single (0));
  return range;
}

/* The range of VALUE under FACTS, which are tried on it and on the operands
   up to DEPTH behind it.  */
static value_range
refine (range_analysis *self, const ir_node *value, const fact *facts,
        unsigned depth)
{
  value_range range = range_of (self, value);
  if (!facts || range.lower == range.upper || ir_is_float (value->type))
    return range;
  entry *known = entry_of (self, value);
  if (known->refined_under == facts && known->refined_depth >= depth
      && is_current (self, known->refined_stamp))
    return known->refined;

  bool outer_used_draft = begin_answer (self);
  range = range_of (self, value);
  if (depth && is_int_operation (value))
    range = range_intersect (range,
                             operation_range (self, value, facts, depth - 1));
  for (const fact *holds = facts; holds; holds = holds->outer)
    range = apply_fact (self, holds, bare (value), range);
  known->refined_stamp = end_answer (self, outer_used_draft);
  known->refined_under = facts;
  known->refined_depth = depth;
  return known->refined = range;
}

/* Choices.  */

/* The range of what the `select' or `if' gives for VALUE from ARM.  */
static value_range
arm_range (range_analysis *self, const ir_node *value, unsigned arm)
{
  if (value->op == IR_RESULT)
    return range_in (self, arm_value (value, arm), value->owner->blocks[arm]);
  const fact *facts = add_test (self, NULL, ir_operand (value, 0), arm == 0);
  return refine (self, ir_operand (value, 1 + arm), facts, 2);
}

static value_range
union_of_operands (range_analysis *self, const ir_node *node)
{
  value_range range = range_of (self, ir_operand (node, 0));
  VEC_FOR_EACH (operand, node->operands)
    range = range_union (range, range_of (self, *operand));
  return range;
}

/* Loops.  */

static value_range
counter_range (range_analysis *self, const ir_node *loop)
{
  value_range lower = range_in (self, ir_lower (loop), loop->block);
  value_range upper = range_in (self, ir_upper (loop), loop->block);
  if (upper.upper <= lower.lower)
    return lower;
  value_range range
      = { lower.lower, upper.upper - 1,
          range_union (lower, range_single (loop->imm)).zero_bits };
  return range_intersect (range, range);
}

/* How a value derives from a carried one: it is that, or something in
   SOURCES, moved without wrapping in the directions noted.  */
typedef struct drift
{
  value_range sources;
  bool rises, falls;
  ir_nodes carried; /* Those met on the way.  */
  unsigned budget;
} drift;

static bool follow_drift (range_analysis *, drift *, const ir_node *value);

static bool
follow_carried (range_analysis *self, drift *found, const ir_node *loop,
                unsigned index)
{
  ir_node *carried = ir_carried (loop, index);
  VEC_FOR_EACH (met, found->carried)
    if (*met == carried)
      return true;
  VEC_PUSH (self->entries.arena, found->carried, carried);
  return follow_drift (self, found, *ir_initial (loop, index))
         && follow_drift (self, found, *ir_next (loop, index));
}

static bool
follow_sum (range_analysis *self, drift *found, const ir_node *sum)
{
  const ir_node *from = ir_operand (sum, 0), *by = ir_operand (sum, 1);
  bool adds = sum->op == IR_ADD;
  if (adds && (by->op == IR_ARG || by->op == IR_RESULT)
      && !ir_counted_loop (by) && from->op != IR_ARG)
    from = by, by = ir_operand (sum, 0);
  value_range amount = range_of (self, by);
  found->rises |= adds ? amount.upper > 0 : amount.lower < 0;
  found->falls |= adds ? amount.lower < 0 : amount.upper > 0;
  if (amount.zero_bits < found->sources.zero_bits)
    found->sources.zero_bits = amount.zero_bits;
  return follow_drift (self, found, from);
}

static bool
follow_drift (range_analysis *self, drift *found, const ir_node *value)
{
  if (!found->budget)
    return false;
  found->budget--;

  unsigned index;
  choice either;
  const ir_node *loop = carrying_loop (value, &index);
  if (loop)
    return follow_carried (self, found, loop, index);
  if (match_choice (value, &either))
    return follow_drift (self, found, either.values[0])
           && follow_drift (self, found, either.values[1]);
  if (value->op == IR_SMIN || value->op == IR_SMAX)
    return follow_drift (self, found, ir_operand (value, 0))
           && follow_drift (self, found, ir_operand (value, 1));
  if ((value->op == IR_ADD || value->op == IR_SUB) && value->flags & IR_NSW)
    return follow_sum (self, found, value);
  found->sources = range_union (found->sources, range_of (self, value));
  return true;
}

/* A range for every value that LOOP carries as number INDEX, the result
   too.  */
static value_range
solve_cycle (range_analysis *self, const ir_node *loop, unsigned index)
{
  ir_node *carried = ir_carried (loop, index);
  value_range full = range_full (carried->type);
  value_range initial
      = range_in (self, *ir_initial (loop, index), loop->block);
  value_range range
      = range_union (initial, range_of (self, *ir_next (loop, index)));

  drift found = { .sources = initial, .budget = DRIFT_BUDGET };
  VEC_PUSH (self->entries.arena, found.carried, carried);
  if (!follow_drift (self, &found, *ir_next (loop, index)))
    return range;
  if (found.rises)
    found.sources.upper = full.upper;
  if (found.falls)
    found.sources.lower = full.lower;
  return range_intersect (range, found.sources);
}

static value_range
carried_range (range_analysis *self, const ir_node *loop, unsigned index)
{
  entry *known = entry_of (self, ir_carried (loop, index));
  known->in_progress = true;
  self->open_cycles++;
  value_range range = solve_cycle (self, loop, index);
  known->in_progress = false;
  if (--self->open_cycles == 0)
    self->draft_stamp++;
  return range;
}

/* Of the number of a chunk, a worker, a GPU's block or a thread in one.  */
static value_range
number_range (range_analysis *self, const ir_node *number)
{
  const ir_node *owner = ir_parent (number);
  if (owner->op != IR_LAUNCH)
    return (value_range){ 0, INT64_MAX - 1, 0 };
  ir_int count
      = number->imm == 1
            ? owner->imm
            : range_in (self, ir_operand (owner, 0), owner->block).upper;
  count = count < INT32_MAX ? count : INT32_MAX;
  return (value_range){ 0, count > 0 ? count - 1 : 0, 0 };
}

/* Any value.  */

static value_range
compute_range (range_analysis *self, const ir_node *value)
{
  unsigned index;
  choice either;
  const ir_node *loop = carrying_loop (value, &index);
  if (loop)
    return value->op == IR_ARG ? carried_range (self, loop, index)
                               : range_of (self, ir_carried (loop, index));
  if (is_int_operation (value))
    return operation_range (self, value, NULL, 0);
  if (match_choice (value, &either))
    return range_union (arm_range (self, value, 0),
                        arm_range (self, value, 1));
  if (ir_counted_loop (value))
    return counter_range (self, ir_counted_loop (value));

  switch (value->op)
    {
    case IR_ASSUME:
      return range_intersect ((value_range){ ir_operand (value, 1)->imm,
                                             ir_operand (value, 2)->imm, 0 },
                              range_of (self, ir_operand (value, 0)));
    case IR_FTOSI:
    case IR_FTOUI:
      return range_from_float (self, value);
    case IR_SPLAT:
    case IR_BUILD:
    case IR_EXTRACT:
    case IR_CONCAT:
      return union_of_operands (self, value);
    case IR_ARG:
      return number_range (self, value);
    case IR_SHUFFLE:
      for (unsigned lane = 0; lane < ir_lanes (value->type); lane++)
        if (value->picks[lane] < 0)
          return range_full (value->type);
      return union_of_operands (self, value);
    default:
      return range_full (value->type);
    }
}

value_range
range_of (range_analysis *self, const ir_node *value)
{
  if (value->type == IR_VOID || ir_is_float (value->type))
    return range_full (IR_I128);
  if (value->op == IR_CONST)
    return range_single (value->imm);
  entry *known = entry_of (self, value);
  if (is_current (self, known->stamp))
    return known->range;
  if (known->in_progress || self->depth == MAX_DEPTH)
    {
      self->used_draft = true;
      return range_full (value->type);
    }

  bool outer_used_draft = begin_answer (self);
  self->depth++;
  value_range range = compute_range (self, value);
  self->depth--;
  known->stamp = end_answer (self, outer_used_draft);
  return known->range = range;
}

value_range
range_in (range_analysis *self, const ir_node *value, const ir_block *block)
{
  return refine (self, value, facts_in (self, block), MAX_DEPTH_UNDER_FACTS);
}

value_range
range_compare (range_analysis *self, ir_op op, const ir_node *left,
               const ir_node *right, const ir_block *block)
{
  return compare_under (self, facts_in (self, block), op, left, right,
                        MAX_DEPTH_UNDER_FACTS);
}
