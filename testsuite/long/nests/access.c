/* Arrays, subscripts and accesses.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "nest.h"

subscript
ranged (const char *text, long low, long high)
{
  subscript result = { .text = text };
  for (int call = 0; call < CALLS; call++)
    result.low[call] = low, result.high[call] = high;
  return result;
}

/* TEXT, which is known to lie below LIMIT.  */
subscript
below (const char *text, subscript limit)
{
  subscript result = { .text = text };
  for (int call = 0; call < CALLS; call++)
    result.high[call] = limit.high[call] - 1;
  return result;
}

/* INDEX plus BY, or as near to that as cannot be negative.  */
subscript
shifted (struct nest *nest, subscript index, long by)
{
  for (int call = 0; call < CALLS; call++)
    if (index.low[call] + by < 0)
      by = -index.low[call];
  for (int call = 0; call < CALLS; call++)
    index.low[call] += by, index.high[call] += by;
  if (by != 0)
    index.text = TEXT (nest, "(%s %c %ld)", index.text, by < 0 ? '-' : '+',
                       by < 0 ? -by : by);
  return index;
}

static subscript
arithmetic (struct nest *nest, subscript a, char op, subscript b)
{
  subscript result = { .text = TEXT (nest, "(%s %c %s)", a.text, op, b.text) };
  for (int call = 0; call < CALLS; call++)
    result.high[call] = op == '+'   ? a.high[call] + b.high[call]
                        : op == '*' ? a.high[call] * b.high[call]
                        : op == '/' ? a.high[call] / b.low[call]
                                    : b.high[call] - 1;
  return result;
}

static subscript
small_factor (struct nest *nest, int most)
{
  int factor = 2 + pick (nest, most - 1);
  return chance (nest, 30)
             ? nest->step
             : ranged (TEXT (nest, "%d", factor), factor, factor);
}

/* The counter of LOOP, or a neighbour of it, held within the loop's limit.  */
static subscript
clamped (struct nest *nest, const struct loop *loop)
{
  const char *i = loop->counter.text, *n = loop->limit.text;
  const struct loop *inner = &nest->loops[nest->depth];
  const char *offset = inner != loop && chance (nest, 60)
                           ? inner->counter.text
                           : ONE_TEXT (nest, "0", "1", "3", "4");
  const char *text = ONE_TEXT (
      nest,
      TEXT (nest, "clamp ((int) %s + (int) %s - 2, 0, (int) %s - 1)", i,
            offset, n),
      TEXT (nest, "(%s > 0 ? %s - 1 : 0)", i, i),
      TEXT (nest, "(%s + 1 < %s ? %s + 1 : %s - 1)", i, n, i, n),
      TEXT (nest, "(%s + 1 == %s ? 0 : %s + 1)", i, n, i),
      TEXT (nest, "((%s + %s) %% %s)", i, offset, n),
      TEXT (nest, "((%s + %s - 1) %% %s)", i, n, n));
  return below (text, loop->limit);
}

static subscript
indirect (struct nest *nest, subscript index)
{
  int limit = ONE_OF (nest, int, 3, 16, 40, 127);
  const char *how = TEXT (nest, "%d, 0", limit);
  return ranged (index_element (nest, how, index).text, 0, limit - 1);
}

/* Some function of the counter at DEPTH.  */
subscript
odd_subscript (struct nest *nest, int depth)
{
  const struct loop *loop = &nest->loops[depth];
  subscript i = loop->counter;
  switch (pick (nest, 14))
    {
    case 0:
      return below (TEXT (nest, "(%s - 1 - %s)", loop->limit.text, i.text),
                    loop->limit);
    case 1:
      i = arithmetic (nest, i, '*', small_factor (nest, 4));
      return shifted (nest, i, pick (nest, 3));
    case 2:
      return arithmetic (nest, i, '+',
                         nest->loops[1 + pick (nest, nest->depth)].counter);
    case 3:
      {
        subscript divisor = small_factor (nest, 9);
        return arithmetic (nest, i, ONE_OF (nest, char, '/', '%'), divisor);
      }
    case 4:
    case 5:
    case 6:
      return clamped (nest, loop);
    case 7:
      return indirect (nest, i);
    case 8:
      return chance (nest, 70)
                 ? shifted (nest, ranged ("0", 0, 0), pick (nest, 4))
                 : ranged (TEXT (nest, "(uint8_t) (%s + 200)", i.text), 0,
                           255);
    default:
      return shifted (nest, i, ONE_OF (nest, int, -2, -1, -1, 1, 1, 2, 5, 16));
    }
}

static struct array *
new_array_of_shape (struct nest *nest, struct shape *shape, const int *home)
{
  struct array *array = ARENA_NEW (nest->arena, struct array);
  array->name = array->text = new_name (nest, "a");
  array->shape = shape;
  memcpy (array->home, home, shape->rank * sizeof *home);
  if (shape->layout != TRUE && shape->layout != LOCAL)
    array->text = stored_name (nest, array->name);
  if (shape->layout == LOCAL)
    VEC_PUSH (nest->arena, nest->locals, array);
  else
    VEC_PUSH (nest->arena, nest->arrays, array);
  return array;
}

static struct shape *
new_shape (struct nest *nest, enum layout layout, int rank, type t)
{
  struct shape *shape = ARENA_NEW (nest->arena, struct shape);
  *shape = (struct shape){ .name = new_name (nest, "w"),
                           .element = types[t].name,
                           .layout = layout,
                           .rank = rank,
                           .field_count = 1,
                           .fields = { t } };
  VEC_PUSH (nest->arena, nest->shapes, shape);
  return shape;
}

static void
make_struct (struct nest *nest, struct shape *shape)
{
  bool is_mixed = chance (nest, 40);
  shape->element = TEXT (nest, "struct %s_%u", shape->name, nest->seed);
  shape->field_count = 2 + pick (nest, MAX_FIELDS - 1);
  for (int k = 1; k < shape->field_count; k++)
    shape->fields[k] = is_mixed ? pick_type (nest) : shape->fields[0];
}

/* The size that bounds the loop at DEPTH, if it is just that.  */
static subscript
size_of_loop (struct nest *nest, int depth)
{
  for (int k = 0; k < SIZES; k++)
    if (nest->loops[depth].limit.text == nest->sizes[k].text)
      return nest->sizes[k];
  return (subscript){ .text = NULL };
}

/* A new array, which the loops at the depths in HOME usually subscript.  */
struct array *
new_array (struct nest *nest, int rank, const int *home)
{
  VEC_FOR_EACH (other, nest->arrays)
    if ((*other)->shape->rank == rank && !(*other)->shape->indices
        && chance (nest, 15))
      return new_array_of_shape (nest, (*other)->shape, home);

  enum layout layout = rank == 1 || chance (nest, 55)   ? FLAT
                       : rank == 2 && chance (nest, 35) ? ROWS
                                                        : TRUE;
  struct shape *shape = new_shape (nest, layout, rank, pick_type (nest));
  if (chance (nest, 15))
    make_struct (nest, shape);
  for (int d = 1; d < rank; d++)
    if (layout == FLAT && chance (nest, 60))
      shape->pitch[d] = size_of_loop (nest, home[d]);
  return new_array_of_shape (nest, shape, home);
}

struct array *
new_plain_array (struct nest *nest, type t)
{
  return new_array_of_shape (nest, new_shape (nest, FLAT, 1, t),
                             (int[]){ MAX_DEPTH + 1 });
}

struct array *
new_twin (struct nest *nest, const struct array *array)
{
  return new_array_of_shape (nest, array->shape, array->home);
}

struct array *
new_local (struct nest *nest, type t, int length)
{
  struct shape *shape = new_shape (nest, LOCAL, 1, t);
  shape->extent[0][0] = length;
  return new_array_of_shape (nest, shape, &nest->depth);
}

/* An element of a new array of indices, which nothing writes.  */
value
index_element (struct nest *nest, const char *indices, subscript index)
{
  struct array *array = new_plain_array (
      nest, ONE_OF (nest, type, I32, I32, I32, I64, U16, U32));
  array->shape->indices = indices;
  return element (nest, array, &index);
}

static const char *
local_element (struct nest *nest, const struct array *array, subscript index)
{
  long length = array->shape->extent[0][0];
  for (int call = 0; call < CALLS; call++)
    if (index.high[call] >= length)
      return TEXT (nest, "%s[%s %% %ld]", array->text, index.text, length);
  return TEXT (nest, "%s[%s]", array->text, index.text);
}

static const char *
spell_element (struct nest *nest, const struct array *array,
               const subscript *indices)
{
  const struct shape *shape = array->shape;
  const char *text = indices[0].text;
  for (int d = 1; d < shape->rank; d++)
    if (shape->layout != FLAT)
      text = TEXT (nest, "%s][%s", text, indices[d].text);
    else
      text = TEXT (nest, d == 1 ? "%s * %s + %s" : "(%s) * %s + %s", text,
                   shape->pitch[d].text ? shape->pitch[d].text
                                        : TEXT (nest, "%s_%d", shape->name, d),
                   indices[d].text);
  return TEXT (nest, "%s[%s]", array->text, text);
}

/* ARRAY at INDICES.  The array grows to hold them.  */
value
element (struct nest *nest, struct array *array, const subscript *indices)
{
  struct shape *shape = array->shape;
  if (shape->layout == LOCAL)
    return variable (local_element (nest, array, indices[0]),
                     shape->fields[0]);

  for (int call = 0; call < CALLS; call++)
    for (int d = 0; d < shape->rank; d++)
      if (nest->loops[nest->depth].trips[call] > 0
          && indices[d].high[call] >= shape->extent[d][call])
        shape->extent[d][call] = indices[d].high[call] + 1;

  const char *text = spell_element (nest, array, indices);
  int field = pick (nest, shape->field_count);
  if (shape->field_count > 1)
    text = TEXT (nest, "%s.f%d", text, field);
  return variable (text, shape->fields[field]);
}

/* Fills INDICES with ARRAY's usual subscripts, and DEPTHS with their loops. */
static void
home_subscripts (struct nest *nest, const struct array *array,
                 subscript *indices, int *depths)
{
  for (int d = 0; d < array->shape->rank; d++)
    {
      depths[d] = array->home[d] <= nest->depth ? array->home[d] : nest->depth;
      indices[d] = nest->loops[depths[d]].counter;
    }
}

value
element_at_home (struct nest *nest, struct array *array)
{
  subscript indices[MAX_RANK];
  int depths[MAX_RANK];
  home_subscripts (nest, array, indices, depths);
  return element (nest, array, indices);
}

/* An element beside the usual one, or across the diagonal from it.  */
value
element_nearby (struct nest *nest, struct array *array)
{
  subscript indices[MAX_RANK];
  int depths[MAX_RANK], rank = array->shape->rank;
  home_subscripts (nest, array, indices, depths);
  int d = pick (nest, rank);
  if (chance (nest, 15))
    indices[d] = nest->loops[1 + pick (nest, nest->depth)].counter;
  else
    indices[d] = odd_subscript (nest, depths[d]);
  return element (nest, array, indices);
}

/* A neighbour that is read only if it is there.  */
static value
guarded_neighbour (struct nest *nest, struct array *array)
{
  subscript indices[MAX_RANK];
  int depths[MAX_RANK];
  home_subscripts (nest, array, indices, depths);
  int d = pick (nest, array->shape->rank), by = 1 + pick (nest, 2);
  const char *i = indices[d].text, *guard;
  subscript limit = nest->loops[depths[d]].limit;
  bool is_ahead = chance (nest, 50);
  guard = is_ahead ? TEXT (nest, "%s + %d < %s", i, by, limit.text)
                   : TEXT (nest, "%s >= %d", i, by);
  indices[d]
      = below (TEXT (nest, "(%s %c %d)", i, is_ahead ? '+' : '-', by), limit);
  value result = element (nest, array, indices);
  result.text = TEXT (nest, "(%s) (%s ? %s : 1)", types[result.type].name,
                      guard, result.text);
  return result;
}

/* An array that is subscripted by some of the open loops, mostly in order.
   One that is to be written mostly has the outermost among them.  */
static struct array *
new_random_array (struct nest *nest, bool is_written)
{
  int home[MAX_RANK], rank = 0;
  for (int depth = 1; depth <= nest->depth; depth++)
    if (rank < (nest->allows_rank3 ? 3 : 2)
        && chance (nest, !is_written ? 60
                         : depth > 1 ? 80
                                     : 98 - nest->wildness))
      home[rank++] = depth;
  if (rank == 0)
    home[rank++] = nest->depth;
  if (rank > 1 && chance (nest, 20))
    {
      int first = home[0];
      home[0] = home[rank - 1], home[rank - 1] = first;
    }
  struct array *array = new_array (nest, rank, home);
  array->is_written = is_written;
  return array;
}

/* An array whose loops are all open, or null.  */
static struct array *
find_array (struct nest *nest)
{
  if (nest->locals.count > 0 && chance (nest, 40))
    return nest->locals.items[pick (nest, nest->locals.count)];
  for (int tries = 0; tries < 3 && nest->arrays.count > 0; tries++)
    {
      struct array *array
          = nest->arrays.items[pick (nest, nest->arrays.count)];
      bool is_open = true;
      for (int d = 0; d < array->shape->rank; d++)
        is_open &= array->home[d] <= nest->depth;
      if (is_open)
        return array;
    }
  return NULL;
}

value
random_read (struct nest *nest)
{
  struct array *array = chance (nest, 65) ? find_array (nest) : NULL;
  if (!array)
    array = new_random_array (nest, false);
  bool is_free = !array->is_written || array->shape->layout == LOCAL;
  if (!chance (nest, is_free ? 30 : 2 * nest->wildness))
    return element_at_home (nest, array);
  return chance (nest, 20) ? guarded_neighbour (nest, array)
                           : element_nearby (nest, array);
}

value
random_target (struct nest *nest)
{
  struct array *array = chance (nest, 50) ? find_array (nest) : NULL;
  if (!array
      || (!array->is_written && array->shape->layout != LOCAL
          && !chance (nest, 2 * nest->wildness)))
    array = new_random_array (nest, true);
  array->is_written = true;
  return chance (nest, 3 + nest->wildness) ? element_nearby (nest, array)
                                           : element_at_home (nest, array);
}
