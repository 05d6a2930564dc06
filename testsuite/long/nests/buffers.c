/* Loops whose iterations reuse a buffer, and nearly always refill it first.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "nest.h"

typedef struct
{
  struct array *array;
  subscript length;
  int fixed_length; /* Or 0.  */
  bool grows;       /* With the outermost loop.  */
} buffer;

/* Opens a loop along B, and returns the place that it has got to.  */
static subscript
walk_along (struct nest *nest, const buffer *b, int margin)
{
  if (b->grows && chance (nest, 85))
    {
      open_triangular_loop (nest, 1);
      return nest->loops[nest->depth].counter;
    }
  if (b->fixed_length && !margin)
    open_fixed_loop (nest, b->fixed_length);
  else
    open_loop (nest, b->length, margin);
  subscript place = nest->loops[nest->depth].counter;
  if (chance (nest, 25))
    place.text = TEXT (nest, "(%s - 1 - %s)", b->length.text, place.text);
  return place;
}

static void
set (struct nest *nest, const buffer *b, subscript place)
{
  value target = element (nest, b->array, &place);
  assign (nest, target, random_value (nest, target.type, 1));
}

static void
fill (struct nest *nest, const buffer *b)
{
  int margin = !b->grows && chance (nest, 40);
  if (margin && chance (nest, 90))
    set (nest, b, ranged ("0", 0, 0));
  if (margin && b->fixed_length && chance (nest, 90))
    set (nest, b, shifted (nest, b->length, -1));
  subscript place = walk_along (nest, b, margin);
  if (chance (nest, nest->wildness))
    line (nest, "if (%s)", random_condition (nest, 0));
  value target = element (nest, b->array, &place),
        fresh = random_value (nest, target.type, 1);
  if (margin && chance (nest, 70))
    {
      subscript beside = shifted (nest, place, chance (nest, 70) ? -1 : 1);
      fresh = combine (nest, fresh, '-', element (nest, b->array, &beside));
    }
  assign (nest, target, fresh);
  close_loop (nest);
}

static void
use (struct nest *nest, const buffer *b)
{
  int margin = !b->grows && chance (nest, 30);
  subscript place = walk_along (nest, b, margin);
  place = shifted (nest, place, margin * (pick (nest, 3) - 1));
  if (b->fixed_length && chance (nest, 40))
    place = below (TEXT (nest, "((uint8_t) %s %% %d)",
                         random_value (nest, U8, 1).text, b->fixed_length),
                   b->length);
  value source = element (nest, b->array, &place);
  if (chance (nest, 20))
    set (nest, b, place);
  accumulate (nest, random_target (nest), source);
  close_loop (nest);
}

static void
sort (struct nest *nest, const buffer *b)
{
  const char *i = new_name (nest, "i"), *j = new_name (nest, "j"),
             *key = new_name (nest, "key");
  subscript at_i = below (i, b->length), at_j = below (j, b->length),
            before = below (TEXT (nest, "(%s - 1)", j), b->length);
  value next = element (nest, b->array, &at_i);
  const char *hole = element (nest, b->array, &at_j).text,
             *last = element (nest, b->array, &before).text;
  line (nest, "for (int %s = 1, %s; %s < %d; %s++)", i, j, i, b->fixed_length,
        i);
  open_block (nest);
  line (nest, "%s %s = %s;", types[next.type].name, key, next.text);
  line (nest, "for (%s = %s; %s > 0 && %s > %s; %s--) %s = %s;", j, i, j, last,
        key, j, hole, last);
  line (nest, "%s = %s;", hole, key);
  close_block (nest);
}

void
reuse_buffers (struct nest *nest)
{
  if (chance (nest, 20))
    open_loop (nest, shifted (nest, nest->radius, pick (nest, 3)), 0);
  open_loop (nest, nest->sizes[0], chance (nest, 15));
  buffer b = { new_plain_array (nest, pick_type (nest)), nest->sizes[1],
               .grows = nest->depth == 1 && nest->sizes[0].high[0] < 500
                        && chance (nest, 20) };
  b.array->is_written = true;
  if (b.grows)
    b.length = nest->sizes[0];
  else if (chance (nest, 45))
    {
      b.fixed_length = ONE_OF (nest, int, 3, 5, 9, 20, 40);
      b.length = ranged (TEXT (nest, "%d", b.fixed_length), b.fixed_length,
                         b.fixed_length);
    }
  do
    {
      fill (nest, &b);
      if (b.fixed_length && chance (nest, 30))
        sort (nest, &b);
      use (nest, &b);
    }
  while (chance (nest, 20));
  close_loops (nest, 0);
}
