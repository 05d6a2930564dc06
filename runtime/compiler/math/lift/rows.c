/* Loading two neighbouring fields of a table at once.
   SPDX-License-Identifier: GPL-3.0-or-later

     a = load i                  row = gather i
     b = load i + 1       =>     a = extract 0, row;  b = extract 1, row

   A lane's 16 bytes take no longer to load than 8 do.  */

#include "math/lift/rows.h"

#include <stdlib.h>

static bool
is_same_expression (const term *one, const term *other)
{
  if (one == other)
    return true;
  bool is_same = one->op == other->op && one->type == other->type
                 && one->bits == other->bits && one->count;
  for (unsigned i = 0; is_same && i < one->count; i++)
    is_same = is_same_expression (one->operands[i], other->operands[i]);
  return is_same;
}

static bool
is_next_field (const term *first, const term *second)
{
  uint32_t offsets[2] = { 0 };
  return second->op == IR_LOAD && second->type == IR_I64
         && second->place == first->place
         && is_same_expression (
             strip_offset (first->operands[0], offsets),
             strip_offset (second->operands[0], offsets + 1))
         && offsets[1] == offsets[0] + 1;
}

static int
by_index (const void *left, const void *right)
{
  const term *a = *(term *const *)left, *b = *(term *const *)right;
  return a->bits != b->bits ? (a->bits > b->bits) - (a->bits < b->bits)
                            : (int)(a->id - b->id);
}

void
pair_fields (graph *g)
{
  terms live = live_terms (g), loads = { 0 };
  VEC_FOR_EACH (each, live)
    if ((*each)->op == IR_LOAD && (*each)->type == IR_I64)
      VEC_PUSH (g->arena, loads, *each);
  if (loads.count)
    qsort (loads.items, loads.count, sizeof (term *), by_index);
  VEC_FOR_EACH (first, loads)
    VEC_FOR_EACH (second, loads)
      if ((*first)->op == IR_LOAD && is_next_field (*first, *second))
        {
          term *row = ARENA_NEW (g->arena, term);
          *row = (term){ IR_GATHER,
                         IR_I32,
                         (*first)->bits,
                         1,
                         g->id_limit++,
                         { (*first)->operands[0] },
                         .place = (*first)->place };
          (*first)->op = (*second)->op = IR_EXTRACT;
          (*first)->operands[0] = (*second)->operands[0] = row;
          (*first)->bits = 0, (*second)->bits = 1;
        }
}
