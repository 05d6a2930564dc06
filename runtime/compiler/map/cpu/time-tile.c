/* Tiling a time loop together with the sweeps inside it.
   SPDX-License-Identifier: GPL-3.0-or-later

     time ↑   \ 2 / 1 \ 2 / 1 \ 2 /       all the 1s side by side,
               \ /     \ /     \ /        and then all the 2s
              rows →

   A sweep needs only the nearby rows of the one before it.  So a band of rows
   that fits in the cache can go through many sweeps, if it shrinks a little
   with each; the gaps between the bands are filled afterwards.  Memory is then
   crossed, and the threads meet, once for many steps.  */

#include "map/cpu/time-tile.h"

#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stencil.h"
#include "map/cpu/threads.h"
#include "map/vector/lanes.h"
#include "scalar/opt.h"

enum
{
  /* The sweeps that one tile goes through, at most; and at least, even if its
     rows then spill into the next level of cache.  */
  TALLEST_TILE = 48,
  SHORTEST_TILE = 6
};

/* About how many bytes one row of the loop's arrays has.  */
static ir_node *
emit_row_bytes (nest *n, ir_node *loop, const stencil *steps)
{
  algebra *al = &n->algebra;
  bounder bd = bounder_for (al, loop);
  ir_node *total = ir_i64 (&bd.b, 0);
  VEC_FOR_EACH (arr, n->arrays)
    {
      ir_node *most = ir_i64 (&bd.b, 0);
      VEC_FOR_EACH (a, (*arr)->accesses)
        {
          const sweep *s = sweep_of (steps, *a);
          if (!s || s->is_pinned)
            continue;
          const poly *bytes = poly_constant (al, (*a)->bytes);
          for (ir_node *up = ir_parent ((*a)->node); up != s->node;
               up = ir_parent (up))
            if (up->op == IR_FOR)
              bytes = poly_multiply (al, bytes, trip_count (al, up));
          bytes = upper_bound (&bd, bytes, domain_of (al, (*a)->node->block));
          if (bytes)
            most = ir_binary (&bd.b, IR_SMAX, most,
                              poly_emit (&bd.b, bytes, NULL));
        }
      total = ir_binary (&bd.b, IR_ADD, total, most);
    }
  return ir_binary_imm (&bd.b, IR_SMAX, total, 1);
}

/* Where the tiles lie.  */
typedef struct grid
{
  ir_node *first_row, *rows, *count; /* ROWS in each of COUNT tiles.  */
  ir_node *steps;
  int64_t step_reach; /* How far a tile shrinks in one whole step.  */
} grid;

static grid
lay_out (nest *n, ir_node *loop, const stencil *steps, ir_node *workers)
{
  ir_node *row_bytes = emit_row_bytes (n, loop, steps);
  ir_builder b = ir_before (n->fn, loop);
  grid g = { .step_reach = 0 };
  ir_node *end = NULL;
  VEC_FOR_EACH (s, steps->sweeps)
    {
      ir_node *lower
          = s->is_pinned ? poly_emit (&b, s->row, NULL) : ir_lower (s->node);
      ir_node *upper = s->is_pinned ? ir_binary_imm (&b, IR_ADD, lower, 1)
                                    : ir_upper (s->node);
      g.first_row = end ? ir_binary (&b, IR_SMIN, g.first_row, lower) : lower;
      end = end ? ir_binary (&b, IR_SMAX, end, upper) : upper;
      g.step_reach += steps->reach;
    }
  ir_node *extent = ir_binary_imm (
      &b, IR_SMAX, ir_binary (&b, IR_SUB, end, g.first_row), 1);

  ir_node *cached = ir_binary (
      &b, IR_UDIV, ir_i64 (&b, n->job->target.level2_bytes / 2), row_bytes);
  cached = ir_binary_imm (&b, IR_SMAX, cached,
                          (ir_int)2 * SHORTEST_TILE * steps->reach);
  ir_node *count = ir_binary (
      &b, IR_MUL,
      ceiling_quotient (&b, extent, ir_binary (&b, IR_MUL, cached, workers)),
      workers);
  g.rows = ir_binary_imm (&b, IR_SMAX, ceiling_quotient (&b, extent, count),
                          (ir_int)2 * g.step_reach);
  g.count = ceiling_quotient (&b, extent, g.rows);
  int64_t most_steps = TALLEST_TILE / steps->sweeps.count;
  g.steps = ir_binary_imm (
      &b, IR_SMIN,
      ir_binary_imm (&b, IR_UDIV, g.rows, (ir_int)2 * g.step_reach),
      most_steps ? most_steps : 1);
  return g;
}

static void
restrict_sweep (ir_function *fn, const sweep *s, ir_node *first, ir_node *end)
{
  ir_builder b = ir_before (fn, s->node);
  if (!s->is_pinned)
    {
      s->node->operands.items[0]
          = ir_binary (&b, IR_SMAX, ir_lower (s->node), first);
      s->node->operands.items[1]
          = ir_binary (&b, IR_SMIN, ir_upper (s->node), end);
      return;
    }
  ir_node *row = poly_emit (&b, s->row, NULL);
  ir_node *is_ours = ir_binary (&b, IR_AND, ir_binary (&b, IR_SLE, first, row),
                                ir_binary (&b, IR_SLT, row, end));
  ir_move_before (s->node, ir_if (&b, is_ours)->blocks[0]->last);
}

/* In the first stage tile number TILE shrinks from its whole band; in the
   second it grows from nothing at the band's start.  */
static void
restrict_sweeps (ir_function *fn, ir_node *loop, const stencil *steps,
                 const grid *g, ir_node *fills_gaps, ir_node *tile)
{
  ir_builder b = ir_before (fn, ir_body (loop)->first);
  ir_node *start = ir_binary (&b, IR_ADD, g->first_row,
                              ir_binary (&b, IR_MUL, tile, g->rows));
  ir_node *margin = ir_binary_imm (
      &b, IR_MUL, ir_binary (&b, IR_SUB, ir_counter (loop), ir_lower (loop)),
      g->step_reach);
  VEC_FOR_EACH (s, steps->sweeps)
    {
      ir_node *inside = ir_binary (&b, IR_ADD, start, margin),
              *outside = ir_binary (&b, IR_SUB, start, margin);
      ir_node *first = ir_select (&b, fills_gaps, outside, inside);
      ir_node *end = ir_select (&b, fills_gaps, inside,
                                ir_binary (&b, IR_ADD, outside, g->rows));
      margin = ir_binary_imm (&b, IR_ADD, margin, steps->reach);
      restrict_sweep (fn, s, first, end);
      /* The first sweep may just have moved from under B.  */
      b = ir_after (fn, margin);
    }
}

/* Whether each tile may compute NODE for itself.  A loop would cost too much,
   and a `local' would pass nothing from tile to tile.  */
static bool
can_repeat (const ir_node *node)
{
  if (node->op != IR_IF)
    return node->op == IR_LOAD || node->op == IR_YIELD
           || ir_traits (node) & IR_PURE;
  for (unsigned arm = 0; arm < 2; arm++)
    IR_FOR_EACH_NODE (inner, node->blocks[arm])
      if (!can_repeat (inner))
        return false;
  return true;
}

bool
can_tile_time (nest *n, const ir_node *loop)
{
  const stencil *steps = loop_dependences (n, loop)->stencil;
  if (!steps || !is_current (steps))
    return false;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (&steps->common, node) && !can_repeat (node))
      return false;
  return true;
}

void
tile_time (nest *n, ir_node *loop, bool threads)
{
  const stencil *steps = loop_dependences (n, loop)->stencil;
  ir_function *fn = n->fn;
  ir_node *work = emit_work (n, loop);
  ir_builder b = ir_before (fn, loop);
  grid g = lay_out (n, loop, steps,
                    threads ? ir_emit (&b, IR_THREADS, IR_I64, 0, NULL)
                            : ir_i64 (&b, 1));
  ir_node *trips = emit_trip_count (&b, loop);
  ir_node *rounds = ceiling_quotient (&b, trips, g.steps);
  work = ir_binary (
      &b, IR_UDIV, work,
      ir_binary_imm (&b, IR_SMAX, ir_binary_imm (&b, IR_MUL, rounds, 2), 1));

  ir_node *stages
      = ir_for (&b, ir_i64 (&b, 0), ir_binary_imm (&b, IR_MUL, rounds, 2), 1);
  b = ir_at_end (fn, ir_body (stages));
  ir_node *second = ir_binary_imm (&b, IR_AND, ir_counter (stages), 1);
  ir_node *round = ir_binary_imm (&b, IR_LSHR, ir_counter (stages), 1);
  ir_node *fills_gaps = ir_binary_imm (&b, IR_NE, second, 0);
  ir_node *tiles = ir_for (&b, ir_i64 (&b, 0),
                           ir_binary (&b, IR_ADD, g.count, second), 1);
  ir_move_before (loop, ir_body (tiles)->last);

  b = ir_before (fn, loop);
  restrict_to_share (n, &b, loop, round, trips, g.steps);
  restrict_sweeps (fn, loop, steps, &g, fills_gaps, ir_counter (tiles));
  if (threads)
    run_on_threads (
        n, tiles,
        &(thread_plan){ .work = work, .granule = 1, .uneven = true });
}
