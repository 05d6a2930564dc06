/* The ways to write a loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <assert.h>

#include "nest.h"

enum
{
  MOST_TRIPS = 1 << 22
};

void
open_block (struct nest *nest)
{
  line (nest, "{");
  nest->indent++;
}

void
close_block (struct nest *nest)
{
  nest->indent--;
  line (nest, "}");
}

/* Opens the body of a loop whose head has been written.  */
static void
enter (struct nest *nest, subscript counter, subscript limit)
{
  assert (nest->depth < MAX_DEPTH);
  const struct loop *outer = &nest->loops[nest->depth];
  struct loop *loop = &nest->loops[++nest->depth];
  *loop = (struct loop){ counter, limit, .may_continue = true };
  for (int call = 0; call < CALLS; call++)
    if (counter.high[call] >= counter.low[call])
      loop->trips[call]
          = outer->trips[call] * (counter.high[call] - counter.low[call] + 1);
  open_block (nest);
}

void
close_loop (struct nest *nest)
{
  const struct loop *loop = &nest->loops[nest->depth--];
  if (!loop->may_continue)
    line (nest, "%s++;", loop->counter.text);
  close_block (nest);
}

static bool
can_afford (const struct nest *nest, subscript limit)
{
  for (int call = 0; call < CALLS; call++)
    if (nest->loops[nest->depth].trips[call] * limit.high[call]
        > MOST_TRIPS / 8)
      return false;
  return true;
}

/* The size of the terms that a sum of type T can take, one in each trip.  */
int
sum_bits (const struct nest *nest, type t)
{
  int bits = t == I64 ? 62 : 30;
  long most = 1;
  for (int call = 0; call < CALLS; call++)
    if (nest->loops[nest->depth].trips[call] > most)
      most = nest->loops[nest->depth].trips[call];
  for (; most > 1; most = (most + 1) / 2)
    bits--;
  return bits;
}

/* I + MARGIN < LIMIT, in a form that suits the type of both.  */
static const char *
upward_test (struct nest *nest, const char *i, const char *limit, int margin)
{
  if (nest->index_is_signed && chance (nest, 15))
    return TEXT (nest, "%s <= %s - %d", i, limit, margin + 1);
  if (margin == 0)
    return TEXT (nest, "%s < %s", i, limit);
  return nest->index_is_signed ? TEXT (nest, "%s < %s - %d", i, limit, margin)
                               : TEXT (nest, "%s + %d < %s", i, margin, limit);
}

/* A loop that stays MARGIN away from both zero and LIMIT.  */
void
open_loop (struct nest *nest, subscript limit, int margin)
{
  const char *t = nest->index_type, *i = new_name (nest, "i"), *n = limit.text;
  const char *test = upward_test (nest, i, n, margin);
  subscript counter = below (i, limit);
  for (int call = 0; call < CALLS; call++)
    counter.low[call] = margin, counter.high[call] -= margin;

  int choice = nest->has_plain_loops ? 50 : pick (nest, 100);
  bool is_while = choice >= 96;
  if (is_while)
    line (nest, "%s %s = %d; while (%s)", t, i, margin, test);
  else if (choice < 8 && nest->index_is_signed)
    line (nest, "for (%s %s = %s - %d; %s >= %d; %s--)", t, i, n, margin + 1,
          i, margin, i);
  else if (choice < 12 && margin == 0)
    line (nest, "for (%s %s = %s; %s-- > 0;)", t, i, n, i);
  else if (choice < 16 && margin == 0)
    line (nest, "for (%s %s = 0; %s != %s; ++%s)", t, i, i, n, i);
  else if (choice >= 89)
    line (nest, "for (%s %s = %d; %s; %s += %s)", t, i, margin, test, i,
          ONE_TEXT (nest, "2", "3", "step"));
  else
    line (nest, "for (%s %s = %d; %s; %s++)",
          choice >= 85 ? ONE_TEXT (nest, "int", "short", "uint16_t") : t, i,
          margin, test, i);
  enter (nest, counter, limit);
  nest->loops[nest->depth].may_continue = !is_while;
}

/* A loop up to the counter at depth OUTER, or on from it.  */
void
open_triangular_loop (struct nest *nest, int outer)
{
  const char *t = nest->index_type, *j = new_name (nest, "i");
  const char *i = nest->loops[outer].counter.text;
  subscript limit = nest->loops[outer].limit;
  int choice = pick (nest, 10);
  if (choice < 5)
    line (nest, "for (%s %s = 0; %s %s %s; %s++)", t, j, j,
          ONE_TEXT (nest, "<", "<="), i, j);
  else if (choice < 9)
    line (nest, "for (%s %s = %s%s; %s < %s; %s++)", t, j, i,
          ONE_TEXT (nest, "", " + 1"), j, limit.text, j);
  else
    line (nest, "for (%s %s = %s; %s-- > 0;)", t, j, i, j);
  enter (nest, below (j, limit), limit);
}

void
open_fixed_loop (struct nest *nest, int trips)
{
  open_loop (nest, ranged (TEXT (nest, "%d", trips), trips, trips), 0);
}

static void
open_window (struct nest *nest)
{
  const char *d = new_name (nest, "d");
  subscript limit = { .text = "(2 * radius + 1)" };
  for (int call = 0; call < CALLS; call++)
    limit.low[call] = limit.high[call] = 2 * nest->radius.high[call] + 1;
  line (nest, "for (int %s = -radius; %s <= radius; %s++)", d, d, d);
  enter (nest, below (TEXT (nest, "(%s + radius)", d), limit), limit);
}

/* A row of a sparse matrix: see nest_indices.  */
static void
open_sparse_row (struct nest *nest)
{
  const char *k = new_name (nest, "k");
  subscript row = nest->loops[nest->depth].counter;
  subscript next = shifted (nest, row, 1), limit = next;
  const char *indices = chance (nest, nest->wildness) ? "9, 4" : "5, 4";
  limit.text = index_element (nest, indices, next).text;
  struct array *starts = nest->arrays.items[nest->arrays.count - 1];
  for (int call = 0; call < CALLS; call++)
    limit.low[call] = 0, limit.high[call] = 4 * next.high[call] + 8;
  line (nest, "for (int %s = %s; %s < %s; %s++)", k,
        element (nest, starts, &row).text, k, limit.text, k);
  enter (nest, below (k, limit), limit);
}

void
open_random_loop (struct nest *nest)
{
  int depth = nest->depth, choice = depth == 0 ? 99 : pick (nest, 100);
  subscript size
      = nest->sizes[chance (nest, 80) ? depth % SIZES : pick (nest, SIZES)];
  if (choice < 15 && can_afford (nest, nest->loops[depth].limit))
    open_triangular_loop (nest, depth);
  else if (choice < 22 && depth == 1 && !nest->allows_rank3
           && nest->loops[1].limit.high[0] < 200
           && can_afford (nest, shifted (nest, nest->loops[1].limit, 500)))
    open_sparse_row (nest);
  else if (choice < 32 && can_afford (nest, ranged ("", 7, 7)))
    open_window (nest);
  else if (choice >= 44 && can_afford (nest, size))
    open_loop (nest, size, ONE_OF (nest, int, 0, 0, 0, 0, 1, 1, 2));
  else
    open_fixed_loop (nest, can_afford (nest, ranged ("", 16, 16))
                               ? ONE_OF (nest, int, 2, 3, 3, 4, 5, 8, 16)
                               : 2);
}

void
close_loops (struct nest *nest, int depth)
{
  while (nest->depth > depth)
    close_loop (nest);
}
