/* Carried values that parts of a loop can compute on their own.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each kind is a condition on the links of the value's recurrence.  It stands
   only if the recurrence is private: then nothing else can see a partial
   result.  */

#include "loop/analysis/reduction.h"

#include "loop/analysis/recurrence.h"

/* Whether LINK only passes on one of its inputs, without a look at any.  */
static bool
passes_on (const chain_link *link)
{
  return link->kind != LINK_OP && link->kind != LINK_CONTEST;
}

static bool
is_last_value (const recurrence *r)
{
  VEC_FOR_EACH (link, r->links)
    if (!passes_on (*link))
      return false;
  return is_private (r, NULL, 0);
}

static bool
associates (ir_op op)
{
  return ir_ops[op].traits & IR_COMMUTES && op != IR_SMULH && op != IR_UMULH
         && ir_ops[op].shape != IR_SHAPE_INT_COMPARE
         && ir_ops[op].shape != IR_SHAPE_FLOAT_COMPARE;
}

/* The op by which R is a reduction, or IR_UNDEF.  */
static ir_op
reduction_op (const recurrence *r)
{
  ir_op found = IR_UNDEF;
  VEC_FOR_EACH (link, r->links)
    if (!passes_on (*link))
      {
        ir_op op = joining_op (*link);
        if (!associates (op) || (found != IR_UNDEF && found != op))
          return IR_UNDEF;
        found = op;
      }
  return !r->restarts && is_private (r, NULL, 0) ? found : IR_UNDEF;
}

/* Best values, and their payloads.  */

typedef struct best_match
{
  const recurrence *r;
  node_set claimed; /* The tests of its contests, and its payloads.  */
  contest rule;
  bool has_rule;
} best_match;

static bool
agree_on (best_match *m, contest rule)
{
  contest old = m->rule;
  bool agrees = !m->has_rule
                || (old.compare == rule.compare && old.negated == rule.negated
                    && old.best_on_left == rule.best_on_left
                    && old.nan_loses == rule.nan_loses);
  m->rule = rule;
  m->has_rule = true;
  return agrees;
}

/* Whether CONDITION is TRUTH just when the fresh input of KEY beats the other,
   and perhaps when something outside the chain holds too.  */
static bool
match_contest (best_match *m, ir_node *condition, bool truth,
               const chain_link *key)
{
  set_add (&m->claimed, condition);
  if (condition->operands.count != 2)
    return false;
  bool on_left = in_chain (m->r, ir_operand (condition, 0));
  ir_node *state = ir_operand (condition, !on_left);
  ir_node *other = ir_operand (condition, on_left);
  ir_op op = condition->op;
  if (!in_chain (m->r, state) || in_chain (m->r, other))
    return false;
  if (op == (truth ? IR_AND : IR_OR))
    return match_contest (m, state, truth, key);
  if (op == IR_XOR && ir_is_const (other, 1))
    return match_contest (m, state, !truth, key);

  /* Negating a float comparison would let a NaN in, and the next value would
     then win whatever came before.  */
  bool orders = op == IR_SLT || op == IR_SLE || op == IR_ULT || op == IR_ULE
                || (truth && (op == IR_FLT || op == IR_FLE));
  return orders && state == key->inputs[key->side]
         && other == key->inputs[!key->side]
         && agree_on (m, (contest){ op, on_left, !truth, false });
}

/* Whether LINK keeps the better of an earlier state and a fresh value.  */
static bool
keeps_better (best_match *m, const chain_link *link)
{
  if (link->kind == LINK_CONTEST)
    return link->side >= 0
           && match_contest (m, link->control, link->side, link);
  ir_op op = joining_op (link);
  /* A tie gives the second operand.  */
  if (op == IR_FMIN || op == IR_FMAX)
    return agree_on (m, (contest){ link->side == 0 ? IR_FLE : IR_FLT,
                                   op == IR_FMAX, false, true });
  return ir_is_extreme (op);
}

/* Whether the contest keeps what the minimum or maximum OP does.  */
static bool
contest_is_like (contest rule, ir_op op)
{
  bool is_signed = rule.compare == IR_SLT || rule.compare == IR_SLE;
  bool keeps_larger = rule.best_on_left != rule.negated;
  return op
         == (is_signed ? (keeps_larger ? IR_SMAX : IR_SMIN)
                       : (keeps_larger ? IR_UMAX : IR_UMIN));
}

/* Whether CONDITION is what `beats' makes for an fmin or fmax.  A loop has
   that when the one around it has been given its whens.  */
static bool
is_nan_aware_win (best_match *m, ir_node *condition, const chain_link *key)
{
  if (condition->op != IR_OR)
    return false;
  const ir_node *best = key->inputs[key->side];
  ir_node *compare = ir_operand (condition, 0),
          *is_nan = ir_operand (condition, 1);
  set_add (&m->claimed, condition);
  set_add (&m->claimed, compare);
  set_add (&m->claimed, is_nan);
  return compare->op == m->rule.compare
         && ir_operand (compare, !m->rule.best_on_left) == best
         && ir_operand (compare, m->rule.best_on_left)
                == key->inputs[!key->side]
         && is_nan->op == IR_FUNORD && ir_operand (is_nan, 0) == best
         && ir_operand (is_nan, 1) == best;
}

/* Whether PICK, a link of a payload, takes a fresh value just when KEY, which
   keeps the better of two, does.  */
static bool
is_replaced_with (best_match *m, const chain_link *key, const chain_link *pick)
{
  if (pick->kind != LINK_CHOICE || pick->side < 0
      || in_chain (m->r, pick->inputs[!pick->side]))
    return false;
  if (key->kind == LINK_CONTEST)
    return key->control == pick->control && key->side == pick->side;
  if (!ir_is_extreme (key->value->op))
    return pick->side && is_nan_aware_win (m, pick->control, key);
  return ir_ops[pick->control->op].shape == IR_SHAPE_INT_COMPARE
         && match_contest (m, pick->control, pick->side, key);
}

/* Whether PAYLOAD is replaced exactly when KEY, a link of the best value, is.
   PAIRED has the key for each link of the payload met so far.  */
static bool
in_step (best_match *m, const chain_link *key, const chain_link *payload,
         const chain_link **paired)
{
  if (!payload || key->kind == LINK_START)
    return payload && payload->kind == LINK_START;
  if (paired[payload->number])
    return paired[payload->number] == key;
  paired[payload->number] = key;
  set_add (&m->claimed, payload->value);
  if (passes_on (key))
    return key->kind == payload->kind && key->control == payload->control
           && in_step (m, key->earlier[0], payload->earlier[0], paired)
           && in_step (m, key->earlier[1], payload->earlier[1], paired);
  return is_replaced_with (m, key, payload)
         && in_step (m, key->earlier[key->side],
                     payload->earlier[payload->side], paired);
}

/* If value INDEX of those that have RECURRENCES is a best one, says so in ALL,
   and makes payloads of the last values that depend on it.  */
static void
match_best (const recurrence *recurrences, unsigned index, carry_list *all)
{
  const recurrence *r = &recurrences[index];
  arena *memory = r->fn->arena;
  best_match m = { r, .claimed.arena = memory };
  VEC_FOR_EACH (link, r->links)
    if (!passes_on (*link) && !keeps_better (&m, *link))
      return;
  if (r->restarts)
    return;

  VEC (unsigned) payloads = { 0 };
  for (unsigned i = 0; i < all->count; i++)
    if (all->items[i].kind == CARRY_LAST && in_chain (r, *recurrences[i].next)
        && in_step (&m, last_link (r), last_link (&recurrences[i]),
                    ARENA_ARRAY (memory, const chain_link *,
                                 recurrences[i].links.count)))
      VEC_PUSH (memory, payloads, i);
  VEC_FOR_EACH (link, r->links)
    if (ir_is_extreme ((*link)->value->op)
        && !contest_is_like (m.rule, (*link)->value->op))
      return;
  if (!m.has_rule || !is_private (r, &m.claimed, payloads.count))
    return;
  all->items[index] = (carry){ CARRY_BEST, .contest = m.rule };
  VEC_FOR_EACH (i, payloads)
    all->items[*i] = (carry){ CARRY_PAYLOAD, .leader = index };
}

carry_list
classify_carried (ir_function *fn, const ir_node *loop)
{
  unsigned count = loop->results.count;
  carry_list all = { ARENA_ARRAY (fn->arena, carry, count), count, count };
  recurrence *recurrences = ARENA_ARRAY (fn->arena, recurrence, count);
  for (unsigned i = 0; i < count; i++)
    {
      recurrences[i] = trace_carried (fn, loop, i);
      const recurrence *r = &recurrences[i];
      ir_op op = reduction_op (r);
      if (op != IR_UNDEF)
        all.items[i]
            = (carry){ is_relaxed (r) ? CARRY_REDUCTION : CARRY_ORDERED_SUM,
                       .op = op };
      else if (is_last_value (r))
        all.items[i].kind = CARRY_LAST;
    }
  for (unsigned i = 0; i < count; i++)
    if (all.items[i].kind == CARRY_RECURRENCE)
      match_best (recurrences, i, &all);
  return all;
}

davit_reason
carry_obstacle (const carry *carried)
{
  return carried->kind == CARRY_RECURRENCE    ? DAVIT_REASON_RECURRENCE
         : carried->kind == CARRY_ORDERED_SUM ? DAVIT_REASON_FLOAT_REDUCTION
                                              : DAVIT_REASON_NONE;
}

/* Combining.  */

static ir_node *
beats (ir_builder *b, contest rule, ir_node *fresh, ir_node *best)
{
  ir_node *wins = rule.best_on_left ? ir_binary (b, rule.compare, best, fresh)
                                    : ir_binary (b, rule.compare, fresh, best);
  if (rule.nan_loses)
    wins = ir_binary (b, IR_OR, wins, ir_binary (b, IR_FUNORD, best, best));
  return rule.negated ? ir_not (b, wins) : wins;
}

/* The `when' that goes with LINK, a minimum or maximum under RULE.  */
static ir_node *
emit_when (ir_builder *b, const chain_link *link, ir_node *const whens[2],
           const void *rule)
{
  int best = link->side;
  return ir_select (b,
                    beats (b, *(const contest *)rule, link->inputs[!best],
                           link->inputs[best]),
                    whens[!best], whens[best]);
}

static void
add_when (ir_function *fn, ir_node *loop, unsigned index, contest rule,
          ir_type type)
{
  ir_builder b = ir_before (fn, ir_body (loop)->first);
  ir_node *now = ir_resize (&b, IR_SEXT, type, ir_counter (loop));
  unsigned when
      = ir_add_carried (fn, loop, ir_const (fn, type, ~largest_signed (type)));
  recurrence r = trace_carried (fn, loop, index);
  ir_node *next = emit_shadow (
      &r, (shadow){ ir_carried (loop, when), now, emit_when, &rule });
  *ir_next (loop, when) = next;
}

/* Makes LOOP record when it replaces each last or best value, so that partial
   results can be combined in any order, and adds those to CARRIED.  TYPE
   holds every value of the counter, and one below.  */
static void
add_whens (ir_function *fn, ir_node *loop, carry_list *carried, ir_type type)
{
  for (unsigned i = 0, count = carried->count; i < count; i++)
    {
      carry *c = &carried->items[i];
      if (c->kind == CARRY_LAST || c->kind == CARRY_BEST)
        {
          add_when (fn, loop, i, c->contest, type);
          c->when = carried->count;
          VEC_PUSH (fn->arena, *carried,
                    (carry){ .kind = CARRY_WHEN, .leader = i });
        }
      else if (c->kind == CARRY_REDUCTION)
        let_wrap (fn, ir_carried (loop, i));
    }
}

ir_node *
neutral_value (ir_function *fn, ir_op op, ir_type type)
{
  return ir_const (fn, type,
                   op == IR_SMIN                   ? largest_signed (type)
                   : op == IR_SMAX                 ? ~largest_signed (type)
                   : op == IR_UMIN || op == IR_AND ? -1
                                                   : 0);
}

ir_node *
partial_start (ir_function *fn, const carry *c, ir_node *initial)
{
  if (c->kind != CARRY_REDUCTION)
    return initial;
  switch (c->op)
    {
    case IR_ADD:
    case IR_XOR:
      return ir_const (fn, initial->type, 0);
    case IR_MUL:
      return ir_const (fn, initial->type, 1);
    case IR_FADD:
      return ir_const_float (fn, initial->type, -0.0);
    case IR_FMUL:
      return ir_const_float (fn, initial->type, 1);
    default:
      /* The others may take a value twice.  */
      return initial;
    }
}

/* Whether the last or best value INDEX of MORE is the one to keep.  */
static ir_node *
prefers_more (ir_builder *b, const carry *c, unsigned index,
              ir_node *const *total, ir_node *const *more)
{
  ir_node *is_later = ir_binary (b, IR_SLT, total[c->when], more[c->when]);
  if (c->kind == CARRY_LAST)
    return is_later;
  ir_node *is_earlier = ir_binary (b, IR_SLT, more[c->when], total[c->when]);
  ir_node *wins = beats (b, c->contest, more[index], total[index]);
  ir_node *holds
      = ir_not (b, beats (b, c->contest, total[index], more[index]));
  return ir_binary (b, IR_OR, ir_binary (b, IR_AND, is_later, wins),
                    ir_binary (b, IR_AND, is_earlier, holds));
}

void
combine_partials (ir_builder *b, const carry_list *carried, ir_node **total,
                  ir_node *const *more)
{
  ir_node **prefers = ARENA_ARRAY (b->fn->arena, ir_node *, carried->count);
  for (unsigned i = 0; i < carried->count; i++)
    if (carried->items[i].kind == CARRY_LAST
        || carried->items[i].kind == CARRY_BEST)
      prefers[i] = prefers_more (b, &carried->items[i], i, total, more);

  for (unsigned i = 0; i < carried->count; i++)
    {
      const carry *c = &carried->items[i];
      total[i] = c->kind == CARRY_SCAN ? more[i]
                 : c->kind == CARRY_REDUCTION
                     ? edit_flagged (
                         b, c->op, ir_may_be_relaxed (c->op) ? IR_RELAXED : 0,
                         total[i], more[i])
                     : ir_select (b, prefers[prefers[i] ? i : c->leader],
                                  more[i], total[i]);
    }
}

carry_list
prepare_carried (nest *n, ir_node *loop)
{
  carry_list carried = classify_carried (n->fn, loop);
  value_range range = range_of (n->algebra.ranges, ir_counter (loop));
  bool fits = range.lower > INT32_MIN && range.upper <= INT32_MAX;
  add_whens (n->fn, loop, &carried, fits ? IR_I32 : IR_I64);
  return carried;
}
