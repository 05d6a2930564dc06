/* Carried values that parts of a loop can compute on their own.
   SPDX-License-Identifier: GPL-3.0-or-later

   A carried value's chain is everything in one iteration that depends on it.
   A pattern is matched from the value's next state back to the value itself,
   through selects, branches and inner loops, and claims the nodes on its way.
   The match stands only if it claims the whole chain: then nothing else can
   see a partial result.  */

#include "loop/analysis/reduction.h"

#include "analysis/slice.h"

typedef struct chain
{
  ir_function *fn;
  const ir_node *loop;
  ir_node *carried;
  node_set tainted, claimed;
  carry carry;
  bool has_rule; /* CARRY's op or contest is set.  */
} chain;

static chain
chain_of (ir_function *fn, const ir_node *loop, unsigned index)
{
  chain c = { fn, loop, ir_carried (loop, index), .tainted.arena = fn->arena };
  set_add (&c.tainted, c.carried);
  spread_taint (&c.tainted, ir_body (loop));
  return c;
}

static bool
in_chain (const chain *c, const ir_node *value)
{
  return set_has (&c->tainted, value);
}

/* Which of NODE's two operands alone is in the chain, or -1.  */
static int
chain_operand (const chain *c, const ir_node *node)
{
  if (node->operands.count != 2)
    return -1;
  bool left = in_chain (c, ir_operand (node, 0));
  return left == in_chain (c, ir_operand (node, 1)) ? -1 : !left;
}

/* Matching.  A step takes a value that updates the chain, and gives the state
   that it updates, or null.  */

typedef ir_node *step_matcher (chain *, ir_node *);

static bool
follow (chain *c, ir_node *value, step_matcher *step)
{
  if (!in_chain (c, value))
    return c->carry.kind == CARRY_LAST;
  if (value == c->carried || set_has (&c->claimed, value))
    return true;
  set_add (&c->claimed, value);

  choice pick;
  if (match_choice (value, &pick) && !in_chain (c, pick.test))
    return follow (c, pick.values[0], step)
           && follow (c, pick.values[1], step);
  unsigned index;
  ir_node *inner = carrying_loop (value, &index);
  if (inner)
    {
      set_add (&c->claimed, ir_carried (inner, index));
      set_add (&c->claimed, inner->results.items[index]);
      return follow (c, *ir_initial (inner, index), step)
             && follow (c, *ir_next (inner, index), step);
    }
  ir_node *earlier = step ? step (c, value) : NULL;
  return earlier && follow (c, earlier, step);
}

static ir_node *
reduction_step (chain *c, ir_node *node)
{
  int state = chain_operand (c, node);
  ir_op op = node->op;
  if ((op == IR_SUB || op == IR_FSUB) && state == 0)
    op = op == IR_SUB ? IR_ADD : IR_FADD;
  bool associates = ir_ops[op].traits & IR_COMMUTES && op != IR_SMULH
                    && op != IR_UMULH
                    && ir_ops[op].shape != IR_SHAPE_INT_COMPARE
                    && ir_ops[op].shape != IR_SHAPE_FLOAT_COMPARE;
  if (state < 0 || !associates || (c->has_rule && c->carry.op != op))
    return NULL;
  c->carry.op = op;
  c->has_rule = true;
  return ir_operand (node, (unsigned)state);
}

static bool
agree_on (chain *c, contest rule)
{
  contest old = c->carry.contest;
  bool agrees = !c->has_rule
                || (old.compare == rule.compare && old.negated == rule.negated
                    && old.best_on_left == rule.best_on_left
                    && old.nan_loses == rule.nan_loses);
  c->carry.contest = rule;
  c->has_rule = true;
  return agrees;
}

/* Whether CONDITION is TRUTH just when FRESH beats BEST, and perhaps when
   something outside the chain holds too.  */
static bool
match_contest (chain *c, ir_node *condition, bool truth, const ir_node *fresh,
               const ir_node *best)
{
  set_add (&c->claimed, condition);
  int inner = chain_operand (c, condition);
  if (inner < 0)
    return false;
  ir_node *state = ir_operand (condition, (unsigned)inner);
  ir_node *other = ir_operand (condition, !inner);
  ir_op op = condition->op;
  if (op == (truth ? IR_AND : IR_OR))
    return match_contest (c, state, truth, fresh, best);
  if (op == IR_XOR && ir_is_const (other, 1))
    return match_contest (c, state, !truth, fresh, best);

  /* Negating a float comparison would let a NaN in, and the next value would
     then win whatever came before.  */
  bool orders = op == IR_SLT || op == IR_SLE || op == IR_ULT || op == IR_ULE
                || (truth && (op == IR_FLT || op == IR_FLE));
  return orders && state == best && other == fresh
         && agree_on (c, (contest){ op, inner == 0, !truth, false });
}

static ir_node *
best_step (chain *c, ir_node *node)
{
  choice pick;
  if (match_choice (node, &pick))
    {
      bool truth = in_chain (c, pick.values[1]);
      ir_node *fresh = pick.values[!truth], *best = pick.values[truth];
      return !in_chain (c, fresh)
                     && match_contest (c, pick.test, truth, fresh, best)
                 ? best
                 : NULL;
    }
  int state = chain_operand (c, node);
  if (state < 0)
    return NULL;
  if (node->op == IR_FMIN || node->op == IR_FMAX)
    {
      /* A tie gives the second operand.  */
      contest rule
          = { state == 0 ? IR_FLE : IR_FLT, node->op == IR_FMAX, false, true };
      if (!agree_on (c, rule))
        return NULL;
    }
  else if (!ir_is_extreme (node->op))
    return NULL;
  return ir_operand (node, (unsigned)state);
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
is_nan_aware_win (chain *c, ir_node *condition, const ir_node *fresh,
                  const ir_node *best)
{
  if (condition->op != IR_OR)
    return false;
  contest rule = c->carry.contest;
  ir_node *compare = ir_operand (condition, 0),
          *is_nan = ir_operand (condition, 1);
  set_add (&c->claimed, condition);
  set_add (&c->claimed, compare);
  set_add (&c->claimed, is_nan);
  return compare->op == rule.compare
         && ir_operand (compare, !rule.best_on_left) == best
         && ir_operand (compare, rule.best_on_left) == fresh
         && is_nan->op == IR_FUNORD && ir_operand (is_nan, 0) == best
         && ir_operand (is_nan, 1) == best;
}

/* The earlier state of a payload whose update PICK goes with the update KEY
   of the best value, or null.  */
static ir_node *
payload_step (chain *best, ir_node *key, const chain *payload, choice pick)
{
  bool truth = in_chain (payload, pick.values[1]);
  if (in_chain (payload, pick.values[!truth])
      || in_chain (best, pick.values[!truth]))
    return NULL;
  choice key_pick;
  if (match_choice (key, &key_pick))
    return key_pick.test == pick.test
                   && in_chain (best, key_pick.values[truth])
               ? pick.values[truth]
               : NULL;

  int state = chain_operand (best, key);
  if (key->op == IR_FMIN || key->op == IR_FMAX)
    return truth
                   && is_nan_aware_win (best, pick.test,
                                        ir_operand (key, !state),
                                        ir_operand (key, (unsigned)state))
               ? pick.values[truth]
               : NULL;
  bool agrees
      = ir_is_extreme (key->op)
        && ir_ops[pick.test->op].shape == IR_SHAPE_INT_COMPARE
        && match_contest (best, pick.test, truth, ir_operand (key, !state),
                          ir_operand (key, (unsigned)state))
        && contest_is_like (best->carry.contest, key->op);
  return agrees ? pick.values[truth] : NULL;
}

/* Whether VALUE, a state of PAYLOAD, is replaced exactly when KEY, a state of
   BEST, is.  PAIRED holds the pairs met so far.  */
static bool
in_step (chain *best, ir_node *key, const chain *payload, ir_node *value,
         ir_map *paired)
{
  if (key == best->carried || value == payload->carried)
    return key == best->carried && value == payload->carried;
  if (ir_map_get (paired, value))
    return ir_map_get (paired, value) == key;
  ir_map_put (paired, value, key);
  set_add (&best->claimed, value);

  unsigned key_index, index;
  ir_node *inner = carrying_loop (key, &key_index);
  if (inner)
    {
      if (value->op != key->op || carrying_loop (value, &index) != inner)
        return false;
      set_add (&best->claimed, ir_carried (inner, index));
      set_add (&best->claimed, inner->results.items[index]);
      return in_step (best, *ir_initial (inner, key_index), payload,
                      *ir_initial (inner, index), paired)
             && in_step (best, *ir_next (inner, key_index), payload,
                         *ir_next (inner, index), paired);
    }

  choice key_pick, pick;
  if (!match_choice (value, &pick))
    return false;
  if (match_choice (key, &key_pick) && !in_chain (best, key_pick.test))
    return key_pick.test == pick.test
           && in_step (best, key_pick.values[0], payload, pick.values[0],
                       paired)
           && in_step (best, key_pick.values[1], payload, pick.values[1],
                       paired);
  ir_node *earlier = payload_step (best, key, payload, pick);
  ir_node *earlier_key = earlier ? best_step (best, key) : NULL;
  return earlier_key && in_step (best, earlier_key, payload, earlier, paired);
}

static bool
is_claimed (const chain *c, const ir_node *node)
{
  VEC_FOR_EACH (result, node->results)
    if (in_chain (c, *result) && !set_has (&c->claimed, *result))
      return false;
  if (!in_chain (c, node) || set_has (&c->claimed, node))
    return true;
  return node->op == IR_IF
         && !(ir_nested_traits (node) & (IR_WRITES | IR_EFFECT));
}

/* Whether only carried value INDEX, and those that follow it, see the
   chain.  */
static bool
is_wholly_claimed (const chain *c, unsigned index, const carry_list *all)
{
  IR_FOR_EACH_NESTED (node, ir_body (c->loop))
    if (!is_claimed (c, node))
      return false;
  for (unsigned i = 0; i < all->count; i++)
    if (i != index && in_chain (c, *ir_next (c->loop, i))
        && !(all->items[i].kind == CARRY_PAYLOAD
             && all->items[i].leader == index))
      return false;
  return !in_chain (c, ir_go_on (c->loop));
}

static bool
matches (chain *c, unsigned index, carry_kind kind, step_matcher *step)
{
  c->claimed = (node_set){ .arena = c->fn->arena };
  c->carry = (carry){ .kind = kind };
  c->has_rule = false;
  return follow (c, *ir_next (c->loop, index), step);
}

static void
adopt_payloads (chain *chains, unsigned index, carry_list *all)
{
  chain *best = &chains[index];
  for (unsigned i = 0; i < all->count; i++)
    {
      ir_map paired = { .arena = best->fn->arena };
      if (all->items[i].kind == CARRY_LAST
          && in_chain (best, *ir_next (best->loop, i))
          && in_step (best, *ir_next (best->loop, index), &chains[i],
                      *ir_next (best->loop, i), &paired))
        all->items[i] = (carry){ .kind = CARRY_PAYLOAD, .leader = index };
    }
}

/* Integer minima among a best value's updates must fit its contest.  */
static bool
extremes_agree (const chain *c)
{
  IR_FOR_EACH_NESTED (node, ir_body (c->loop))
    if (in_chain (c, node) && ir_is_extreme (node->op)
        && !contest_is_like (c->carry.contest, node->op))
      return false;
  return c->has_rule;
}

static bool
is_relaxed (const chain *c)
{
  IR_FOR_EACH_NESTED (node, ir_body (c->loop))
    if (in_chain (c, node) && ir_may_be_relaxed (node->op)
        && !(node->flags & IR_RELAXED))
      return false;
  return true;
}

static carry
classify (chain *chains, unsigned index, carry_list *all)
{
  chain *c = &chains[index];
  if (matches (c, index, CARRY_REDUCTION, reduction_step) && c->has_rule
      && is_wholly_claimed (c, index, all))
    {
      if (ir_is_float (c->carried->type) && !is_relaxed (c))
        c->carry.kind = CARRY_ORDERED_SUM;
      return c->carry;
    }
  if (matches (c, index, CARRY_BEST, best_step))
    {
      adopt_payloads (chains, index, all);
      if (extremes_agree (c) && is_wholly_claimed (c, index, all))
        return c->carry;
    }
  return (carry){ .kind = CARRY_RECURRENCE };
}

carry_list
classify_carried (ir_function *fn, const ir_node *loop)
{
  unsigned count = loop->results.count;
  carry_list all = { ARENA_ARRAY (fn->arena, carry, count), count, count };
  chain *chains = ARENA_ARRAY (fn->arena, chain, count);
  for (unsigned i = 0; i < count; i++)
    {
      chains[i] = chain_of (fn, loop, i);
      if (matches (&chains[i], i, CARRY_LAST, NULL)
          && is_wholly_claimed (&chains[i], i, &all))
        all.items[i].kind = CARRY_LAST;
    }
  for (unsigned i = 0; i < count; i++)
    if (all.items[i].kind == CARRY_RECURRENCE)
      all.items[i] = classify (chains, i, &all);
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

/* The state of the `when' that goes with VALUE, a state of the chain.  MIRRORS
   has those made so far.  */
static ir_node *
mirror (const chain *c, ir_node *value, ir_node *now, ir_map *mirrors)
{
  if (!in_chain (c, value))
    return now;
  ir_node *when = ir_map_get (mirrors, value);
  if (when)
    return when;

  choice pick;
  unsigned index;
  ir_node *inner = carrying_loop (value, &index);
  if (inner)
    {
      unsigned added = ir_add_carried (
          c->fn, inner, mirror (c, *ir_initial (inner, index), now, mirrors));
      ir_map_put (mirrors, ir_carried (inner, index),
                  ir_carried (inner, added));
      ir_map_put (mirrors, inner->results.items[index],
                  inner->results.items[added]);
      when = mirror (c, *ir_next (inner, index), now, mirrors);
      *ir_next (inner, added) = when;
      return ir_map_get (mirrors, value);
    }
  if (match_choice (value, &pick))
    {
      ir_node *first = mirror (c, pick.values[0], now, mirrors);
      ir_node *second = mirror (c, pick.values[1], now, mirrors);
      ir_builder b
          = ir_before (c->fn, value->op == IR_SELECT ? value : value->owner);
      when = value->op == IR_SELECT
                 ? ir_select (&b, pick.test, first, second)
                 : ir_merge (c->fn, value->owner, first, second);
    }
  else
    {
      int state = chain_operand (c, value);
      ir_node *best = ir_operand (value, (unsigned)state);
      ir_node *earlier = mirror (c, best, now, mirrors);
      ir_builder b = ir_before (c->fn, value);
      when = ir_select (
          &b, beats (&b, c->carry.contest, ir_operand (value, !state), best),
          now, earlier);
    }
  ir_map_put (mirrors, value, when);
  return when;
}

static void
add_when (const chain *c, ir_node *loop, unsigned index, ir_type type)
{
  ir_function *fn = c->fn;
  ir_builder b = ir_before (fn, ir_body (loop)->first);
  ir_node *now = ir_resize (&b, IR_SEXT, type, ir_counter (loop));
  ir_node *never = ir_const (fn, type, -((ir_int)1 << (ir_bits (type) - 1)));
  unsigned when = ir_add_carried (fn, loop, never);
  ir_map mirrors = { .arena = fn->arena };
  ir_map_put (&mirrors, c->carried, ir_carried (loop, when));
  ir_node *next = mirror (c, *ir_next (loop, index), now, &mirrors);
  *ir_next (loop, when) = next;
}

void
add_whens (ir_function *fn, ir_node *loop, carry_list *carried, ir_type type)
{
  for (unsigned i = 0, count = carried->count; i < count; i++)
    {
      chain c = chain_of (fn, loop, i);
      c.carry = carried->items[i];
      if (c.carry.kind == CARRY_LAST || c.carry.kind == CARRY_BEST)
        {
          add_when (&c, loop, i, type);
          carried->items[i].when = carried->count;
          VEC_PUSH (fn->arena, *carried,
                    (carry){ .kind = CARRY_WHEN, .leader = i });
        }
      else if (c.carry.kind == CARRY_REDUCTION)
        /* A partial sum may overflow where the whole does not.  */
        IR_FOR_EACH_NESTED (node, ir_body (loop))
          if (in_chain (&c, node))
            node->flags &= ~(unsigned)(IR_NSW | IR_NUW);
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
