/* The bytes of an array that some code is sure to write.
   SPDX-License-Identifier: GPL-3.0-or-later

   A loop fills a run if its body does, and each iteration steps over just what
   the last one filled.  Branches fill nothing.  */

#include "loop/analysis/fills.h"

static void
add_fill (nest *n, fill_list *fills, interval fresh)
{
  if (!fresh.lower || !fresh.upper)
    return;
  VEC_FOR_EACH (known, *fills)
    {
      bool follows = poly_equal (known->upper, fresh.lower);
      if (follows || poly_equal (known->lower, fresh.upper))
        {
          interval both_runs = follows
                                   ? (interval){ known->lower, fresh.upper }
                                   : (interval){ fresh.lower, known->upper };
          *known = fills->items[--fills->count];
          add_fill (n, fills, both_runs);
          return;
        }
      if (poly_equal (known->lower, fresh.lower)
          && poly_equal (known->upper, fresh.upper))
        return;
    }
  VEC_PUSH (n->arena, *fills, fresh);
}

fill_list
join_fills (nest *n, fill_list fills, fill_list more)
{
  fill_list all = { 0 };
  VEC_FOR_EACH (run, fills)
    VEC_PUSH (n->arena, all, *run);
  VEC_FOR_EACH (run, more)
    add_fill (n, &all, *run);
  return all;
}

/* P in the iteration of LOOP whose counter is AT; null if that needs more.  */
static const poly *
in_iteration (algebra *al, const poly *p, const ir_node *loop, const poly *at)
{
  const poly *rest, *slope = poly_factor (al, p, ir_counter (loop), &rest);
  if (!slope || !rest || poly_varies (slope, loop) || poly_varies (rest, loop))
    return NULL;
  return poly_add (al, rest, poly_multiply (al, slope, at));
}

/* What the iterations of LOOP before END make of the RUN that each fills; or
   nothing, if they leave gaps.  */
static interval
sweep (nest *n, const ir_node *loop, interval run, const poly *end)
{
  algebra *al = &n->algebra;
  const poly *size = poly_subtract (al, run.upper, run.lower),
             *first = poly_of (al, ir_lower (loop));
  /* Two empty things must not make a full one.  */
  if (!size || !is_counted (loop) || poly_varies (size, loop)
      || (poly_range (al, size).lower < 0
          && poly_range (al, trip_count (al, loop)).lower < 0))
    return (interval){ 0 };
  const poly *slope = poly_factor (al, run.lower, ir_counter (loop), NULL);
  if (poly_equal (slope, size))
    return (interval){ in_iteration (al, run.lower, loop, first),
                       in_iteration (al, run.lower, loop, end) };
  if (poly_equal (slope, poly_scale (al, size, -1)))
    return (interval){ in_iteration (al, run.upper, loop, end),
                       in_iteration (al, run.upper, loop, first) };
  return (interval){ 0 };
}

static interval
last_fill (nest *n, const ir_node *loop, interval run)
{
  algebra *al = &n->algebra;
  const poly *last = poly_shift (al, poly_of (al, ir_upper (loop)), -1);
  return (interval){ in_iteration (al, run.lower, loop, last),
                     in_iteration (al, run.upper, loop, last) };
}

fill_list
last_fills (nest *n, const ir_node *loop, fill_list fills)
{
  fill_list last = { 0 };
  VEC_FOR_EACH (run, fills)
    add_fill (n, &last, last_fill (n, loop, *run));
  return last;
}

static interval
bytes_of (nest *n, const memory_access *a)
{
  return (interval){ a->offset,
                     poly_shift (&n->algebra, a->offset, a->bytes) };
}

fill_list
fills_of_node (nest *n, const ir_node *node, const ir_node *base)
{
  algebra *al = &n->algebra;
  fill_list fills = { 0 };
  if (node->op == IR_STORE && nest_access (n, node)->base == base)
    add_fill (n, &fills, bytes_of (n, nest_access (n, node)));
  if (!is_counted (node))
    return fills;
  fill_list each = fills_of_block (n, ir_body (node), base);
  VEC_FOR_EACH (run, each)
    {
      interval whole = sweep (n, node, *run, poly_of (al, ir_upper (node)));
      if (!whole.lower && poly_range (al, trip_count (al, node)).lower > 0)
        whole = last_fill (n, node, *run);
      add_fill (n, &fills, whole);
    }
  return fills;
}

fill_list
fills_of_block (nest *n, const ir_block *block, const ir_node *base)
{
  fill_list fills = { 0 };
  IR_FOR_EACH_NODE (node, block)
    {
      fill_list more = fills_of_node (n, node, base);
      VEC_FOR_EACH (run, more)
        add_fill (n, &fills, *run);
    }
  return fills;
}

fill_list
earlier_fills (nest *n, const ir_node *loop, const ir_node *base)
{
  fill_list fills = { 0 };
  if (!is_counted (loop))
    return fills;
  fill_list each = fills_of_block (n, ir_body (loop), base);
  const poly *now = poly_atom (&n->algebra, ir_counter (loop));
  VEC_FOR_EACH (run, each)
    add_fill (n, &fills, sweep (n, loop, *run, now));
  return fills;
}

static bool
fills_in_order (nest *n, const memory_access *store, interval *filled)
{
  *filled = bytes_of (n, store);
  for (const ir_node *up = ir_parent (store->node);
       up != n->version && filled->lower && filled->upper; up = ir_parent (up))
    {
      if (!is_counted (up)
          || poly_range (&n->algebra, trip_count (&n->algebra, up)).lower < 0)
        return false;
      *filled = sweep (n, up, *filled, poly_of (&n->algebra, ir_upper (up)));
    }
  return filled->lower && filled->upper
         && !poly_varies (filled->lower, n->version)
         && !poly_varies (filled->upper, n->version);
}

/* A loop around a store, and the bytes that it steps by.  */
typedef struct axis
{
  const poly *step, *trips;
} axis;

/* The same for a box whose loops come in any order, as in a transposition.  */
static bool
fills_box (nest *n, const memory_access *store, interval *filled)
{
  algebra *al = &n->algebra;
  VEC (axis) axes = { 0 };
  const poly *start = store->offset, *size = poly_constant (al, store->bytes);
  for (const ir_node *up = ir_parent (store->node); up != n->version;
       up = ir_parent (up))
    {
      if (!is_counted (up) || ir_is_inside (ir_lower (up), n->version))
        return false;
      axis along = { poly_factor (al, start, ir_counter (up), &start),
                     trip_count (al, up) };
      start = poly_add (
          al, start,
          poly_multiply (al, along.step, poly_of (al, ir_lower (up))));
      if (!start || !along.trips || poly_varies (along.trips, n->version)
          || poly_range (al, along.trips).lower < 0)
        return false;
      VEC_PUSH (n->arena, axes, along);
    }
  for (unsigned i = 0; size && i < axes.count;)
    if (poly_equal (axes.items[i++].step, size))
      {
        size = poly_multiply (al, size, axes.items[i - 1].trips);
        axes.items[i - 1] = axes.items[--axes.count];
        i = 0;
      }
  *filled = (interval){ start, poly_add (al, start, size) };
  return !axes.count && filled->upper && !poly_varies (start, n->version);
}

bool
find_filled (nest *n, const memory_access *store, interval *filled)
{
  return fills_in_order (n, store, filled) || fills_box (n, store, filled);
}
