/* Running two nested serial loops along their diagonals.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j                         0 1 2 3      tiles with one number
       a[i][j] = f (a[i − 1][j],      1 2 3 4      run side by side
                    a[i][j − 1])      2 3 4 5

   Dynamic programming and Gauss–Seidel sweeps have no parallel loop, but
   each element needs only those above it and to its left, once the rows are
   skewed.  Threads take the tiles of a diagonal.  Within a tile a few rows
   advance together, each a step behind the last, so that one's latency is
   hidden by the others' work.

   Rows and columns are counted from zero here.  */

#include "map/cpu/wavefront.h"

#include "loop/analysis/dependence.h"
#include "loop/transform/jam.h"
#include "loop/transform/transform.h"
#include "map/cpu/threads.h"
#include "map/cpu/tile.h"

enum
{
  TILE_ROWS = 48,
  NARROWEST_TILE = 32,

  /* Rows that advance together.  Integer chains are short.  */
  FLOAT_BAND = 6,
  INTEGER_BAND = 3
};

typedef struct wave
{
  nest *nest;
  const ir_node *rows, *columns;
  int skew;
  const diagonal *vectors;
  unsigned band;
  ir_node *height, *width; /* Of the whole.  */
  ir_node *tile_width;
  /* Of the tile at hand.  LEFT is in skewed columns.  */
  ir_node *end_row, *left;
} wave;

static void
emit_element (const wave *w, ir_builder *b, ir_node *row, ir_node *column)
{
  ir_map map = { .arena = b->fn->arena };
  ir_map_put (&map, ir_counter (w->rows),
              ir_binary (b, IR_ADD, ir_lower (w->rows), row));
  ir_map_put (&map, ir_counter (w->columns),
              ir_binary (b, IR_ADD, ir_lower (w->columns), column));
  for (const ir_node *node = ir_body (w->rows)->first; node != w->columns;
       node = node->next)
    ir_clone (b, node, &map);
  ir_clone_contents (b, ir_body (w->columns), &map);
}

/* The first column of ROW in the tile, or the END of them.  */
static ir_node *
tile_edge (const wave *w, ir_builder *b, ir_node *row, bool end)
{
  ir_node *column = ir_binary (b, IR_SUB, w->left,
                               ir_binary_imm (b, IR_MUL, row, w->skew));
  return end ? ir_binary (b, IR_SMIN,
                          ir_binary (b, IR_ADD, column, w->tile_width),
                          w->width)
             : ir_binary_imm (b, IR_SMAX, column, 0);
}

/* The column that row number OFFSET of a band has reached at STEP.  */
static ir_node *
column_at (const wave *w, ir_builder *b, ir_node *step, ir_node *offset)
{
  return ir_binary (b, IR_SUB, step,
                    ir_binary_imm (b, IR_MUL, offset, w->skew + 1));
}

/* Row by row, the part of the band from TOP before STEP, or from there on.  */
static void
emit_ramp (const wave *w, ir_builder b, ir_node *top, ir_node *step,
           bool before)
{
  ir_node *end_row = ir_binary (
      &b, IR_SMIN, ir_binary_imm (&b, IR_ADD, top, w->band), w->end_row);
  ir_node *each_row = ir_for (&b, top, end_row, 1),
          *row = ir_counter (each_row);
  b = ir_at_end (b.fn, ir_body (each_row));
  ir_node *first = tile_edge (w, &b, row, false),
          *end = tile_edge (w, &b, row, true);
  ir_node *reached = column_at (w, &b, step, ir_binary (&b, IR_SUB, row, top));
  ir_node *each
      = before ? ir_for (&b, first, ir_binary (&b, IR_SMIN, end, reached), 1)
               : ir_for (&b, ir_binary (&b, IR_SMAX, first, reached), end, 1);
  b = ir_at_end (b.fn, ir_body (each));
  emit_element (w, &b, row, ir_counter (each));
}

static void
emit_scalar_steps (const wave *w, ir_builder b, ir_node *top, ir_node *start,
                   ir_node *end)
{
  ir_node *steps = ir_for (&b, start, end, 1);
  b = ir_at_end (b.fn, ir_body (steps));
  ir_node *together = ir_for (&b, ir_i64 (&b, 0), ir_i64 (&b, w->band), 1);
  b = ir_at_end (b.fn, ir_body (together));
  emit_element (w, &b, ir_binary (&b, IR_ADD, top, ir_counter (together)),
                column_at (w, &b, ir_counter (steps), ir_counter (together)));
  jam (b.fn, together);
}

/* Returns the step that they end at, which is no later than END.  */
static ir_node *
emit_vector_steps (const wave *w, ir_builder *b, ir_node *top, ir_node *start,
                   ir_node *end)
{
  end = ir_binary (
      b, IR_SMIN, end,
      ir_binary_imm (b, IR_SUB, w->width, w->vectors->right_margin));
  ir_node *steps = ir_binary_imm (
      b, IR_AND,
      ir_binary_imm (b, IR_SMAX, ir_binary (b, IR_SUB, end, start), 0),
      -DIAGONAL_STEPS);
  ir_node *if_any = ir_if (b, ir_binary_imm (b, IR_NE, steps, 0));
  emit_diagonal (w->nest, ir_at_end (b->fn, if_any->blocks[0]), w->vectors,
                 top, start, steps);
  return ir_binary (b, IR_ADD, start, steps);
}

static void
emit_band (const wave *w, ir_builder b, ir_node *top)
{
  ir_node *bottom = ir_binary_imm (&b, IR_ADD, top, w->band - 1);
  ir_node *left = ir_binary_imm (&b, IR_SMAX, tile_edge (w, &b, bottom, false),
                                 w->vectors->left_margin);
  ir_node *start = ir_binary_imm (&b, IR_ADD, left,
                                  (ir_int)(w->skew + 1) * (w->band - 1));
  ir_node *is_whole = ir_binary (&b, IR_SLT, bottom, w->end_row);
  /* The first row has none above it.  */
  if (w->vectors->lanes > 1)
    is_whole = both (&b, is_whole, ir_binary_imm (&b, IR_NE, top, 0));
  ir_node *end = ir_select (
      &b, is_whole,
      ir_binary (&b, IR_SMAX, tile_edge (w, &b, top, true), start), start);
  emit_ramp (w, b, top, start, true);
  if (w->vectors->lanes > 1)
    end = emit_vector_steps (w, &b, top, start, end);
  else
    emit_scalar_steps (w, b, top, start, end);
  emit_ramp (w, b, top, end, false);
}

static void
emit_tile (wave *w, ir_builder b, ir_node *down, ir_node *across)
{
  ir_node *top = ir_binary_imm (&b, IR_MUL, down, TILE_ROWS);
  w->end_row = ir_binary (
      &b, IR_SMIN, ir_binary_imm (&b, IR_ADD, top, TILE_ROWS), w->height);
  w->left = ir_binary (&b, IR_MUL, across, w->tile_width);
  ir_node *bands = ir_for (&b, top, w->end_row, w->band);
  emit_band (w, ir_at_end (b.fn, ir_body (bands)), ir_counter (bands));
}

static unsigned
band_for (const nest *n, const ir_node *columns)
{
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, columns)
        && ir_is_float (ir_access_type ((*a)->node)))
      return FLOAT_BAND;
  return INTEGER_BAND;
}

/* The tiles of diagonal number DIAGONAL that are not empty.  Tile (d, a)
   starts at row d·TILE_ROWS and skewed column a·width.  */
static ir_node *
open_diagonal (const wave *w, ir_builder *b, ir_node *diagonal,
               ir_node *tiles_down)
{
  int64_t shift = (int64_t)w->skew * TILE_ROWS;
  ir_node *pitch = ir_binary_imm (b, IR_ADD, w->tile_width, shift);
  ir_node *moved = ir_binary_imm (b, IR_MUL, diagonal, shift);
  ir_node *first = ir_binary (
      b, IR_SMAX, ir_binary (b, IR_UDIV, moved, pitch),
      ir_binary_imm (b, IR_ADD, ir_binary (b, IR_SUB, diagonal, tiles_down),
                     1));
  ir_node *end = ceiling_quotient (
      b,
      ir_binary (b, IR_ADD, ir_binary_imm (b, IR_ADD, moved, shift), w->width),
      pitch);
  return ir_for (
      b, first,
      ir_binary (b, IR_SMIN, end, ir_binary_imm (b, IR_ADD, diagonal, 1)), 1);
}

void
run_as_wavefront (nest *n, const diagonal *d, bool threads)
{
  ir_node *rows = (ir_node *)d->rows, *work = emit_work (n, rows);
  const ir_node *columns = d->columns;
  int skew = d->lag - 1;
  wave w = {
    n,    rows, columns,
    skew, d,    .band = d->lanes > 1 ? d->lanes : band_for (n, columns)
  };
  ir_builder b = ir_before (n->fn, rows);
  w.height = emit_trip_count (&b, rows);
  w.width = emit_trip_count (&b, columns);
  ir_node *workers
      = threads ? ir_emit (&b, IR_THREADS, IR_I64, 0, NULL) : ir_i64 (&b, 1);
  w.tile_width = ir_binary_imm (
      &b, IR_SMAX, ceiling_quotient (&b, w.width, workers), NARROWEST_TILE);

  ir_node *down = ceiling_quotient (&b, w.height, ir_i64 (&b, TILE_ROWS));
  ir_node *across = ceiling_quotient (
      &b,
      ir_binary (&b, IR_ADD, w.width,
                 ir_binary_imm (&b, IR_MUL, w.height, skew)),
      w.tile_width);
  ir_node *count = ir_binary (&b, IR_ADD, down, across);
  work = ir_binary (&b, IR_UDIV, work, ir_binary_imm (&b, IR_SMAX, count, 1));
  ir_node *diagonals = ir_for (&b, ir_i64 (&b, 0), count, 1);

  b = ir_at_end (n->fn, ir_body (diagonals));
  ir_node *tiles = open_diagonal (&w, &b, ir_counter (diagonals), down);
  b = ir_at_end (n->fn, ir_body (tiles));
  emit_tile (
      &w, b,
      ir_binary (&b, IR_SUB, ir_counter (diagonals), ir_counter (tiles)),
      ir_counter (tiles));
  ir_remove (rows);
  if (threads)
    run_on_threads (
        n, tiles,
        &(thread_plan){ .work = work, .granule = 1, .uneven = true });
}
