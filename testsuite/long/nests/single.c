/* Single loops, most of which are serial as they are written.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "nest.h"

/* The longest size, for a loop that is to fill several vectors.  */
static subscript
longest_size (const struct nest *nest)
{
  subscript longest = nest->sizes[0];
  for (int k = 1; k < SIZES; k++)
    if (nest->sizes[k].high[0] > longest.high[0])
      longest = nest->sizes[k];
  return longest;
}

/* Moves along one array by a distance that only the call knows.  */
static void
shift_along (struct nest *nest)
{
  subscript here = nest->loops[nest->depth].counter, there = here;
  int scale = ONE_OF (nest, int, 1, 11, 16, 31);
  there.text = TEXT (nest, "(%s + %d * radius)", here.text, scale);
  for (int call = 0; call < CALLS; call++)
    there.high[call] += scale * nest->radius.high[call];
  struct array *array = new_plain_array (nest, pick_type (nest));
  bool forwards = chance (nest, 50);
  value target = element (nest, array, forwards ? &there : &here);
  value source = element (nest, array, forwards ? &here : &there);
  accumulate (
      nest, target,
      combine (nest, source, '+', random_value (nest, source.type, 1)));
}

/* Keeps the last few values of something, and uses them.  */
static void
delay (struct nest *nest)
{
  type t = pick_type (nest);
  value newer = declare (nest, variable (random_value (nest, t, 1).text, t));
  value line_of[] = { newer, new_result (nest, t, 1), new_result (nest, t, 0),
                      new_result (nest, t, 2) };
  int length = 1 + pick (nest, 3);
  value target = random_target (nest);
  assign (nest, target, combine (nest, line_of[length], '-', newer));
  for (; length > 0; length--)
    assign (nest, line_of[length], line_of[length - 1]);
}

/* Appends to a list in some trips, and may stop when that is full.  */
static void
filter (struct nest *nest)
{
  value count = new_result (nest, ONE_OF (nest, type, I32, I32, I64, U64), 0);
  subscript end = { .text = count.text };
  for (int call = 0; call < CALLS; call++)
    end.high[call] = nest->loops[nest->depth].trips[call];
  line (nest, "if (%s)", random_condition (nest, 1));
  open_block (nest);
  value target
      = element (nest, new_plain_array (nest, pick_type (nest)), &end);
  assign (nest, target, random_value (nest, target.type, 1));
  line (nest, "%s++;", count.text);
  if (chance (nest, 25))
    line (nest, "if (%s > 40) break;", count.text);
  close_block (nest);
}

static void
search (struct nest *nest)
{
  const char *i = nest->loops[nest->depth].counter.text;
  line (nest, "if ((%s) & (%s) & (%s > %d)) { %s = %s; break; }",
        random_condition (nest, 0), random_condition (nest, 1), i,
        pick (nest, 200), new_result (nest, I32, -1).text, i);
}

/* Keeps only the index of the best element so far.  */
static void
choose_index (struct nest *nest)
{
  subscript here = nest->loops[nest->depth].counter, best = here;
  best.text = new_result (nest, ONE_OF (nest, type, I32, U64), 0).text;
  struct array *array = new_plain_array (nest, pick_type (nest));
  line (nest, "if (%s %s %s) %s = %s;", element (nest, array, &here).text,
        ONE_TEXT (nest, "<", ">", "<=", ">="),
        element (nest, array, &best).text, best.text, here.text);
}

/* Changes an element, or its neighbour, after a look at it.  */
static void
mend (struct nest *nest)
{
  subscript here = nest->loops[nest->depth].counter, next = here;
  if (chance (nest, 50))
    {
      here.text = TEXT (nest, "(2 * %s)", here.text);
      for (int call = 0; call < CALLS; call++)
        here.high[call] *= 2;
      next = shifted (nest, here, 1);
    }
  struct array *array = new_plain_array (nest, pick_type (nest));
  value seen = declare (nest, element (nest, array, &next));
  if (chance (nest, 30))
    {
      subscript other = here;
      here = next, next = other;
      seen = declare (nest,
                      combine (nest, seen, '+', element (nest, array, &next)));
    }
  if (chance (nest, 60))
    line (nest, "if (%s > %s)", seen.text,
          random_value (nest, seen.type, 0).text);
  assign (nest, element (nest, array, &here),
          combine (nest, seen, '-', random_value (nest, seen.type, 0)));
}

/* Reads a few neighbouring elements at a place that the data picks.  */
static void
look_up (struct nest *nest)
{
  int last = ONE_OF (nest, int, 7, 31, 31, 63, 255);
  subscript place = ranged (
      TEXT (nest, "(%s & %d)", random_value (nest, U8, 1).text, last), 0,
      last);
  struct array *table = new_plain_array (nest, pick_type (nest));
  value sum = element (nest, table, &place);
  for (int k = pick (nest, 9); k > 0; k--)
    {
      subscript next = shifted (nest, place, chance (nest, 90) ? k : k + 1);
      sum = combine (nest, sum, ONE_OF (nest, char, '+', '-'),
                     element (nest, table, &next));
    }
  assign (nest, random_target (nest), sum);
}

/* Totals the distances or the products of narrow integers.  */
static void
narrow_sum (struct nest *nest)
{
  subscript here = nest->loops[nest->depth].counter;
  type t = ONE_OF (nest, type, U8, U8, I8, I16);
  const char *a = element (nest, new_plain_array (nest, t), &here).text;
  const char *b
      = element (nest, new_plain_array (nest, chance (nest, 80) ? t : U8),
                 &here)
            .text;
  line (nest, "%s += %s;",
        new_result (nest, ONE_OF (nest, type, U32, U64, U16), 0).text,
        ONE_TEXT (nest, a, TEXT (nest, "abs (%s - %s)", a, b),
                  TEXT (nest, "%s * %s", a, b),
                  TEXT (nest, "(%s - %s) * %s", a, b, t == I16 ? "3" : a)));
}

/* The next state of the integer X.  */
static const char *
next_state (struct nest *nest, value x, const char *step)
{
  const char *own
      = declare (nest,
                 convert (nest, shrink (nest, random_value (nest, I32, 1), 12),
                          x.type))
            .text;
  const char *extreme = ONE_TEXT (nest, "<", ">"),
             *moved = TEXT (nest, "%s + %s", x.text, step);
  return ONE_TEXT (
      nest,
      TEXT (nest, "%s %s (%s & 7)", x.text,
            ONE_TEXT (nest, "+", "-", "^", "|"), own),
      TEXT (nest, "(%s %s %s ? %s : %s)", x.text, extreme, own, x.text, own),
      TEXT (nest, "(%s %s %s ? %s : %s)", moved, extreme, own, moved, own),
      TEXT (nest, "(%s %s %s ? %s : %s) + %s", x.text, extreme, own, x.text,
            own, step),
      own,
      TEXT (nest, "(%s * %su + %s) & %s", x.text,
            ONE_TEXT (nest, "2", "33", "69069"), own,
            ONE_TEXT (nest, "0xffff", "0x3ffffff", "0xff7f")));
}

/* Keeps a running total, minimum or the like, in a variable or in an array. */
static void
run_along (struct nest *nest)
{
  subscript here = nest->loops[nest->depth].counter,
            next = shifted (nest, here, 1);
  type t = ONE_OF (nest, type, I32, I32, I32, I64, U32, U64, I16, U8);
  value x = new_result (nest, t, pick (nest, 9)), target = x;
  if (t != I32 && t != I64 && chance (nest, 60))
    {
      struct array *array = new_plain_array (nest, t);
      array->is_written = true;
      x = element (nest, array, &here);
      target = element (nest, array, &next);
    }
  const char *step = ONE_TEXT (nest, "1", "1", "3", "-2", "(int) radius");
  const char *first = next_state (nest, x, step);
  if (chance (nest, 40))
    first = TEXT (nest, "%s ? %s : %s", random_condition (nest, 0), first,
                  chance (nest, 50) ? x.text : next_state (nest, x, step));
  line (nest, "%s = %s;", target.text, first);
  assign (nest, random_target (nest), chance (nest, 50) ? x : target);
}

/* Adds to a bin or two that take some work to find.  */
static void
tally (struct nest *nest)
{
  value weight
      = declare (nest, convert (nest, random_value (nest, F32, 3), F32));
  subscript bin = ranged (
      declare (nest, variable (TEXT (nest, "(%s & 15)",
                                     random_value (nest, I32, 3).text),
                               I32))
          .text,
      0, 15);
  struct array *bins = new_plain_array (nest, pick_type (nest));
  bins->is_written = true;
  if (chance (nest, 40))
    line (nest, "if (%s)", random_condition (nest, 1));
  open_block (nest);
  for (int k = pick (nest, 2); k >= 0; k--)
    {
      subscript place = shifted (nest, bin, k);
      accumulate (nest, element (nest, bins, &place), weight);
    }
  close_block (nest);
}

/* Totals integers in a double.  */
static void
whole_sum (struct nest *nest)
{
  const char *a
      = random_value (nest, ONE_OF (nest, type, U8, I16, I32, U32), 0).text;
  const char *b
      = random_value (nest, ONE_OF (nest, type, U8, I8, I16), 0).text;
  const char *real = ONE_TEXT (nest, "double", "double", "float");
  if (chance (nest, 25))
    line (nest, "if (%s)", random_condition (nest, 0));
  line (nest, "%s %s (%s) %s %s;", new_result (nest, F64, pick (nest, 3)).text,
        ONE_TEXT (nest, "+=", "-="), real, a,
        ONE_TEXT (nest, "", "/ 64", "* 0.75", "/ 3", TEXT (nest, "* %s", b),
                  TEXT (nest, "- %s", b)));
}

/* Reads an array at a fraction of the loop's pace.  */
static void
stretch (struct nest *nest)
{
  subscript slow = nest->loops[nest->depth].counter;
  const char *i = slow.text;
  int pace = ONE_OF (nest, int, 2, 2, 3, 4);
  slow.text = TEXT (nest, "(%s / %d)", i, pace);
  for (int call = 0; call < CALLS; call++)
    slow.low[call] /= pace, slow.high[call] /= pace;
  value source
      = element (nest, new_plain_array (nest, pick_type (nest)), &slow);
  if (chance (nest, 40))
    line (nest, "if (%s %% %d)", i, pace);
  accumulate (nest, random_target (nest), source);
}

/* Halves a range of a table until nothing is left.  */
static void
bisect (struct nest *nest)
{
  const char *low = new_name (nest, "low"), *high = new_name (nest, "high");
  subscript size = longest_size (nest),
            middle = below (new_name (nest, "middle"), size);
  struct array *table = new_plain_array (nest, pick_type (nest));
  value probe = element (nest, table, &middle);
  value key = declare (
      nest, convert (nest, random_value (nest, probe.type, 1), probe.type));
  line (nest, "int %s = 0, %s = %s;", low, high, size.text);
  line (nest, "while (%s < %s)", low, high);
  open_block (nest);
  line (nest, "int %s = (%s + %s) / 2;", middle.text, low, high);
  line (nest, "if (%s < %s) %s = %s + 1; else %s = %s;", probe.text, key.text,
        low, middle.text, high, middle.text);
  close_block (nest);
  if (chance (nest, 30))
    line (nest, "if (%s & 1)", low);
  value target = random_target (nest);
  (chance (nest, 70) ? assign : accumulate) (nest, target,
                                             (value){ low, I32, 20 });
}

void
single_loops (struct nest *nest)
{
  static void (*const bodies[]) (struct nest *)
      = { shift_along, delay,   filter,    search,    choose_index, mend,
          narrow_sum,  look_up, run_along, run_along, run_along,    bisect,
          tally,       tally,   whole_sum, stretch };
  if (chance (nest, 25))
    open_loop (nest, shifted (nest, nest->radius, 1), 0);
  open_loop (nest, longest_size (nest), chance (nest, 20));
  do
    bodies[pick (nest, COUNT (bodies))](nest);
  while (chance (nest, 15));
  close_loops (nest, 0);
}
