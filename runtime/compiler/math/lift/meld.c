/* Computing once what paths that exclude each other compute alike.
   SPDX-License-Identifier: GPL-3.0-or-later

     select c, poly (x), poly (y)     =>     poly (select c, x, y)

   A vector pays for every path that any of its lanes takes, and libm's
   compiler has copied a polynomial into each path that needs it.  Two such
   terms are *paired*, and so are their operands while that saves more than the
   selects cost where they differ.  The best pairings go first.  */

#include "math/lift/meld.h"

#include <stdlib.h>

enum
{
  LEAST_SAVING = 3,
  SELECT_COST = 1,
  /* A path with fewer samples is better left whole, and mostly skipped.  */
  COMMON_SAMPLES = SAMPLES / 64,
  /* Loads further apart are from different tables, which may be small.  */
  TABLE_ENTRIES = 512,
  MAX_TERMS = 1500,
  MAX_NEW_TERMS = 8 * MAX_TERMS
};

typedef struct pair
{
  term *one, *other;
  union
  {
    bool is_swapped; /* The first two operands of OTHER.  */
    int saving;
  };
} pair;

typedef VEC (pair) pairs;

/* Its arrays go by the terms' numbers.  */
typedef struct melder
{
  graph *graph;
  term **melded_into, **partners;
  unsigned *visits, visit;
  pairs trial;
} melder;

static term *
current (const melder *m, term *value)
{
  while (m->melded_into[value->id])
    value = m->melded_into[value->id];
  return value;
}

static term *
operand (const melder *m, const term *value, unsigned index, bool is_swapped)
{
  return current (m, value->operands[index ^ (is_swapped && index < 2)]);
}

/* Pairing.  */

static bool
may_pair (const term *one, const term *other)
{
  return one->op == other->op && one->type == other->type && one->place
         && other->place && one->operands[0]->type == other->operands[0]->type
         && (reads_table (one)
                 ? llabs ((int64_t)(one->bits - other->bits)) < TABLE_ENTRIES
                 : one->bits == other->bits)
         && one->place->samples >= COMMON_SAMPLES
         && other->place->samples >= COMMON_SAMPLES
         && are_exclusive (one->place, other->place);
}

/* A first look at two terms, DEPTH operands deep.  */
static int
likeness (const melder *m, const term *one, const term *other, unsigned depth)
{
  if (one == other || m->partners[one->id] == other)
    return 4;
  if (!may_pair (one, other) || m->partners[one->id] || m->partners[other->id])
    return 0;
  int best = 0;
  bool commutes = one->op == IR_FMA || ir_ops[one->op].traits & IR_COMMUTES;
  for (int is_swapped = 0; depth && is_swapped <= commutes; is_swapped++)
    {
      int sum = 0;
      for (unsigned i = 0; i < one->count; i++)
        sum += likeness (m, operand (m, one, i, false),
                         operand (m, other, i, is_swapped), depth - 1);
      best = sum > best ? sum : best;
    }
  return 1 + best / 2;
}

static bool
is_better_swapped (const melder *m, const term *one, const term *other)
{
  int advantage = 0;
  if (one->op != IR_FMA && !(ir_ops[one->op].traits & IR_COMMUTES))
    return false;
  for (unsigned i = 0; i < 2; i++)
    advantage += likeness (m, operand (m, one, i, false),
                           operand (m, other, i, true), 2)
                 - likeness (m, operand (m, one, i, false),
                             operand (m, other, i, false), 2);
  return advantage > 0;
}

static void
unpair_from (melder *m, unsigned first)
{
  while (m->trial.count > first)
    {
      const pair *last = &m->trial.items[--m->trial.count];
      m->partners[last->one->id] = m->partners[last->other->id] = NULL;
    }
}

/* No select can choose between rows.  */
static int
select_cost (const term *value)
{
  return value->op == IR_GATHER ? MAX_TERMS : SELECT_COST;
}

/* Returns what it saves to have one term for ONE and OTHER.  */
static int
try_pair (melder *m, term *one, term *other)
{
  if (one == other || m->partners[one->id] == other)
    return 0;
  if (!may_pair (one, other) || m->partners[one->id] || m->partners[other->id])
    return -select_cost (one);
  unsigned first = m->trial.count;
  bool is_swapped = is_better_swapped (m, one, other);
  m->partners[one->id] = other, m->partners[other->id] = one;
  VEC_PUSH (m->graph->arena, m->trial, (pair){ one, other, { is_swapped } });
  int saving = (int)term_cost (one);
  for (unsigned i = 0; i < one->count; i++)
    saving += try_pair (m, operand (m, one, i, false),
                        operand (m, other, i, is_swapped));
  if (saving >= -select_cost (one))
    return saving;
  unpair_from (m, first);
  return -select_cost (one);
}

/* Melding.  */

/* Whether VALUE, or what it needs, would come to need itself.  A paired term
   needs the operands of both, and what tells their paths apart.  */
static bool
has_cycle (melder *m, term *value)
{
  value = current (m, value);
  term *partner = m->partners[value->id];
  unsigned *state = &m->visits[partner && partner->id < value->id ? partner->id
                                                                  : value->id];
  if (*state >= m->visit)
    return *state == m->visit;
  *state = m->visit;
  for (unsigned i = 0; i < value->count; i++)
    if (has_cycle (m, value->operands[i])
        || (partner && has_cycle (m, partner->operands[i])))
      return true;
  if (partner
      && (has_cycle (m, value->place->reach)
          || has_cycle (m, partner->place->reach)))
    return true;
  *state = m->visit + 1;
  return false;
}

static void
meld_trial (melder *m)
{
  graph *g = m->graph;
  VEC_FOR_EACH (it, m->trial)
    m->melded_into[it->other->id] = it->one;
  VEC_FOR_EACH (it, m->trial)
    {
      term *one = it->one, *other = it->other;
      g->place = one->place = place_union (g, one->place, other->place);
      for (unsigned i = 0; i < one->count; i++)
        one->operands[i] = term_select (g, other->place->reach,
                                        operand (m, other, i, it->is_swapped),
                                        operand (m, one, i, false));
    }
}

static int
by_saving (const void *left, const void *right)
{
  const pair *a = left, *b = right;
  if (a->saving != b->saving)
    return b->saving - a->saving;
  return a->one != b->one ? (int)(a->one->id - b->one->id)
                          : (int)(a->other->id - b->other->id);
}

static pairs
find_candidates (melder *m, terms live)
{
  pairs found = { 0 };
  for (unsigned i = 0; i < live.count; i++)
    for (unsigned j = 0; j < i; j++)
      if (may_pair (live.items[j], live.items[i]))
        {
          pair it = { live.items[j], live.items[i], .saving = 0 };
          it.saving = try_pair (m, it.one, it.other);
          unpair_from (m, 0);
          if (it.saving >= LEAST_SAVING)
            VEC_PUSH (m->graph->arena, found, it);
        }
  if (found.count)
    qsort (found.items, found.count, sizeof (pair), by_saving);
  return found;
}

/* VALUE with no trace of the terms that were melded away.  */
static term *
settle (melder *m, term *value)
{
  value = current (m, value);
  if (m->visits[value->id] == m->visit)
    return value;
  m->visits[value->id] = m->visit;
  for (unsigned i = 0; i < value->count; i++)
    value->operands[i] = settle (m, value->operands[i]);
  if (value->op == IR_SELECT && value->operands[1] == value->operands[2])
    return m->melded_into[value->id] = value->operands[1];
  return value;
}

void
meld_paths (graph *g)
{
  terms live = live_terms (g);
  if (live.count > MAX_TERMS)
    return;
  unsigned limit = g->id_limit + MAX_NEW_TERMS;
  melder m = { g, ARENA_ARRAY (g->arena, term *, limit),
               ARENA_ARRAY (g->arena, term *, limit),
               .visits = ARENA_ARRAY (g->arena, unsigned, limit) };
  pairs candidates = find_candidates (&m, live);
  VEC_FOR_EACH (it, candidates)
    {
      /* Earlier melds may have taken the best of it.  */
      int saving
          = try_pair (&m, current (&m, it->one), current (&m, it->other));
      m.visit += 2;
      if (saving >= LEAST_SAVING && 2 * saving >= it->saving
          && g->id_limit + 16 * m.trial.count < limit
          && !has_cycle (&m, it->one))
        meld_trial (&m);
      unpair_from (&m, 0);
    }
  m.visit += 2;
  g->result = settle (&m, g->result);
  g->is_lost = settle (&m, g->is_lost);
}
