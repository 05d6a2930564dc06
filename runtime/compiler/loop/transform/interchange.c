/* Putting perfectly nested loops in a better order.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, k, j                            for i, j, k
       c[i][j] += a[i][k] * b[k][j]           c[i][j] += a[i][k] * b[k][j]

   Parallel loops go outside, where they can take threads and where the sums
   inside them can stay in registers.  Among them the one that walks along
   memory goes last, after one that reuses what that one loads.  The exception
   is a walk through data that is used once, which stays innermost.  */

#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  MAX_SWAPS = 24,
  CACHE_LINE = 64,
  /* So many rows can be walked along at once.  */
  FEW_ROWS = 16,
  /* The sums of so short a row all fit in registers.  */
  SHORT_ROW = 32
};

/* Moves into INNER all of the loop around it that its bounds do not need.  */
static void
sink_into (nest *n, ir_node *inner)
{
  ir_node *outer = ir_parent (inner);
  node_set bounds = { .arena = n->arena };
  add_slice (&bounds, inner, outer);
  IR_FOR_EACH_NODE_REVERSE (node, ir_body (outer))
    if (node->op != IR_YIELD && !set_has (&bounds, node))
      ir_move_before (node, ir_body (inner)->first);
}

/* Whether a dependence goes forwards in OUTER and backwards in INNER.  */
static bool
has_crossing_dependence (nest *n, const ir_node *outer, const ir_node *inner)
{
  dependence_query crossing
      = { outer, .distances
                 = { { outer, 1, UNLIMITED }, { inner, -UNLIMITED, -1 } } };
  return find_dependence (n, NULL, crossing);
}

static void
swap_loops (nest *n, ir_node *outer, ir_node *inner)
{
  sink_into (n, inner);
  ir_node was_outer = *outer, *outer_counter = ir_counter (outer);
  outer->operands = inner->operands;
  outer->location = inner->location;
  ir_body (outer)->args.items[0] = ir_counter (inner);
  inner->operands = was_outer.operands;
  inner->location = was_outer.location;
  ir_body (inner)->args.items[0] = outer_counter;
  ir_counter (outer)->block = ir_body (outer);
  ir_counter (inner)->block = ir_body (inner);
  /* Only the loop that was outside stays independent for certain.  */
  inner->flags = was_outer.flags;
  outer->flags = 0;
  nest_refresh (n);
}

/* Choosing.  */

/* The rows count for more than their table.  */
static bool
is_row_pointer (const memory_access *a)
{
  return a->node->type == IR_PTR;
}

static bool
steps_by (nest *n, const memory_access *a, const ir_node *loop, int64_t least,
          int64_t most)
{
  int64_t bytes;
  if (!poly_is_constant (stride_in (n, a, loop), &bytes))
    return false;
  bytes = bytes < 0 ? -bytes : bytes;
  return bytes >= least && bytes <= most;
}

static bool
walks_along (nest *n, const memory_access *a, const ir_node *loop)
{
  return steps_by (n, a, loop, 1, (int64_t)4 * a->bytes);
}

/* How much LOOP wants to be inside the others, of which LAST is innermost.  */
static unsigned
pull_inwards (nest *n, const ir_node *loop, const ir_node *last)
{
  unsigned pull = 0;
  bool reuses = false;
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, last) && !is_row_pointer (*a))
      {
        /* Loads can be transposed more cheaply than stores, unless they are
           inside a further loop, where they can be packed.  */
        bool is_deeper = loops_in (n->arena, ir_body (last)).count;
        if (walks_along (n, *a, loop))
          pull += (*a)->writes ? (is_deeper ? 12 : 6) : 8;
        reuses |= is_deeper && !(*a)->writes && stands_still (n, *a, loop)
                  && !stands_still (n, *a, last);
      }
  return pull + reuses;
}

/* Whether, with SERIAL inside PARALLEL, each iteration would go to a new row
   of data that no loop around OUTER comes back to.  */
static bool
streams (nest *n, const ir_node *outer, const ir_node *serial,
         const ir_node *parallel)
{
  int64_t rows;
  if (!n->device->prefetches_streams || most_trips (n, parallel) <= SHORT_ROW
      || (poly_is_constant (trip_count (&n->algebra, serial), &rows)
          && rows <= FEW_ROWS))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, outer) && !is_row_pointer (*a)
        && walks_along (n, *a, parallel)
        && !steps_by (n, *a, serial, 0, CACHE_LINE))
      {
        bool reused = false;
        for (ir_node *up = ir_parent (outer); up != n->version;
             up = ir_parent (up))
          reused |= ir_is_loop (up) && !(*a)->writes
                    && stands_still (n, *a, up)
                    && (is_independent (loop_dependences (n, up))
                        || perfect_inner (n, up));
        if (!reused)
          return true;
      }
  return false;
}

static const ir_node *
last_of_band (nest *n, const ir_node *loop)
{
  const ir_node *inner = perfect_inner (n, loop);
  return inner && is_freely_parallel (n, inner) ? last_of_band (n, inner)
                                                : loop;
}

/* Whether each iteration of LOOP adds to the same elements, and so is no
   histogram's.  */
static bool
sums_in_place (nest *n, const ir_node *loop)
{
  VEC_FOR_EACH (copy, loop_dependences (n, loop)->histograms)
    {
      access_list accesses = accesses_in (n, loop, copy->base);
      VEC_FOR_EACH (a, accesses)
        if (!stands_still (n, *a, loop))
          return false;
    }
  return true;
}

static bool
should_swap (nest *n, const ir_node *outer, const ir_node *inner)
{
  if (ir_is_inside (ir_lower (inner), outer)
      || ir_is_inside (ir_upper (inner), outer))
    return false;
  bool is_innermost = !loops_in (n->arena, ir_body (inner)).count;
  bool outer_is_parallel = is_independent (loop_dependences (n, outer));
  if (!outer_is_parallel
      && (loop_dependences (n, outer)->obstacle.reason
          || sums_in_place (n, outer))
      && is_parallel_throughout (n, outer, inner))
    return !is_innermost || !streams (n, outer, outer, inner);
  if (outer_is_parallel && !is_independent (loop_dependences (n, inner)))
    return is_innermost && streams (n, outer, inner, outer);

  const ir_node *last = last_of_band (n, inner);
  return (outer_is_parallel || is_innermost)
         && pull_inwards (n, outer, last) > pull_inwards (n, inner, last)
         && (outer_is_parallel || !has_crossing_dependence (n, outer, inner));
}

static bool
swap_once (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (outer, loops)
    {
      if (swap_once (n, ir_body (*outer)))
        return true;
      ir_node *inner = perfect_inner (n, *outer);
      if (inner && should_swap (n, *outer, inner))
        {
          swap_loops (n, *outer, inner);
          nest_record (n, DAVIT_STEP_INTERCHANGE, *outer, "interchanged");
          return true;
        }
    }
  return false;
}

void
interchange_loops (nest *n)
{
  unsigned swaps = 0;
  while (swaps < MAX_SWAPS && swap_once (n, nest_body (n)))
    swaps++;
  if (swaps)
    {
      opt_hoist_invariants (n->fn, nest_body (n));
      nest_refresh (n);
    }
}
