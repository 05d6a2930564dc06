/* Register tiles.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                      for each piece: a slab of i, a strip of j
       for j                      pack what all i share
         <a loop over k>          for a few i at a time
                                    <one loop over k, for those i and all
                                     of the strip, with its sums in registers>

   If the rows' own operand is packed too, a piece has several strips, so that
   this pays.  One kernel serves whole tiles, edges and diagonals alike.  A row
   that has nothing to do in a tile goes through the motions of one that has,
   with its stores or all its lanes turned off.  */

#include "map/cpu/tile.h"

#include "analysis/edit.h"
#include "loop/analysis/contraction.h"
#include "loop/transform/jam.h"
#include "map/cpu/amx.h"
#include "map/cpu/operands.h"
#include "map/cpu/pack.h"
#include "map/vector/vectorise.h"
#include "scalar/opt.h"

enum
{
  /* Keeps a slab's own operand in cache from one strip to the next.  */
  TALLEST_SLAB = 384,
  /* Row blocks that pay for packing a strip once more.  */
  BLOCKS_PER_PACK = 8,
  /* The fewest strips that pay for packing a block of rows.  */
  STRIPS_PER_PACK = 4,
  PIECES_PER_THREAD = 4
};

typedef struct tiler
{
  nest *nest;
  const tile_plan *plan;
  ir_node *rows, *columns;
  unsigned height; /* Of a block: the rows that are packed at once.  */
  const poly *column_bounds[2];
  bool is_rectangle, rows_repeat, rows_divide, lanes_divide;
  ir_node *strips;                    /* In a piece, at most.  */
  ir_node *column_start, *column_end; /* Over all rows.  */
  /* The piece at hand.  */
  ir_node *first_row, *end_row, *first_column, *end_column;
} tiler;

typedef struct strip
{
  ir_node *number, *first, *end;
} strip;

/* The loops that fill panels, while they are still scalar.  */
typedef struct copiers
{
  ir_nodes across, along; /* The columns; the sums.  */
} copiers;

/* The lower or upper bound of the columns in ROW.  */
static ir_node *
column_bound (const tiler *t, ir_builder *b, bool upper, ir_node *row)
{
  ir_map map = { .arena = t->nest->arena };
  ir_map_put (&map, ir_counter (t->rows), row);
  return poly_emit (b, t->column_bounds[upper], &map);
}

static ir_node *
outermost_column (const tiler *t, ir_builder *b, bool upper)
{
  ir_node *last_row = ir_binary_imm (b, IR_SUB, ir_upper (t->rows), 1);
  return ir_binary (b, upper ? IR_SMAX : IR_SMIN,
                    column_bound (t, b, upper, ir_lower (t->rows)),
                    column_bound (t, b, upper, last_row));
}

static ir_node *
emit_slab_count (const tiler *t, ir_builder *b, ir_node *blocks,
                 ir_node *strips)
{
  ir_node *slabs
      = ceiling_quotient (b, blocks, ir_i64 (b, TALLEST_SLAB / t->height));
  if (!t->plan->for_threads)
    return slabs;
  ir_node *threads = ir_emit (b, IR_THREADS, IR_I64, 0, NULL);
  ir_node *is_forced
      = ir_binary_imm (b, IR_EQ, ir_emit (b, IR_GRAIN, IR_I64, 0, NULL), 0);
  ir_node *wanted = ceiling_quotient (
      b, ir_binary_imm (b, IR_MUL, threads, PIECES_PER_THREAD),
      ir_binary_imm (b, IR_SMAX, strips, 1));
  ir_node *affordable
      = ir_select (b, is_forced, blocks,
                   ir_binary_imm (b, IR_UDIV, blocks, BLOCKS_PER_PACK));
  return ir_binary (b, IR_SMAX, slabs,
                    ir_binary (b, IR_SMIN, wanted, affordable));
}

/* What a piece's panels should keep to, so as to stay in cache.  */
static unsigned
panel_budget (const tiler *t)
{
  return t->nest->job->target.level2_bytes / 2;
}

/* As many strips as the budget has room for in PANELS, if that leaves pieces
   for all threads.  */
static ir_node *
emit_strips_per_piece (const tiler *t, ir_builder *b, const panel_list *panels,
                       ir_node *blocks)
{
  ir_node *bytes = ir_i64 (b, 1);
  VEC_FOR_EACH (p, *panels)
    bytes = ir_binary (b, IR_ADD, bytes, p->page_bytes);
  ir_node *count = ir_binary (b, IR_UDIV, ir_i64 (b, panel_budget (t)), bytes);
  if (t->plan->for_threads)
    {
      ir_node *slabs
          = ceiling_quotient (b, blocks, ir_i64 (b, TALLEST_SLAB / t->height));
      ir_node *columns
          = ir_binary (b, IR_MUL, slabs,
                       ir_binary (b, IR_SUB, t->column_end, t->column_start));
      ir_node *wanted
          = ir_binary_imm (b, IR_MUL, ir_emit (b, IR_THREADS, IR_I64, 0, NULL),
                           (ir_int)PIECES_PER_THREAD * t->plan->lanes);
      count = ir_binary (b, IR_UMIN, count,
                         ir_binary (b, IR_UDIV, columns, wanted));
    }
  return ir_binary_imm (b, IR_UMAX, count, STRIPS_PER_PACK);
}

/* Opens the loop over pieces, and moves B into it.  They have several strips
   if PANELS is not null.  */
static ir_node *
open_pieces (tiler *t, ir_builder *b, const panel_list *panels)
{
  t->column_start = outermost_column (t, b, false);
  t->column_end
      = ir_binary (b, IR_SMAX, outermost_column (t, b, true), t->column_start);
  ir_node *blocks = ceiling_quotient (b, emit_trip_count (b, t->rows),
                                      ir_i64 (b, t->height));
  t->strips
      = panels ? emit_strips_per_piece (t, b, panels, blocks) : ir_i64 (b, 1);
  ir_node *lanes
      = edit_folded (b, IR_MUL, 0, t->strips, ir_i64 (b, t->plan->lanes)),
      *height = ir_i64 (b, t->height);
  ir_node *strips = ceiling_quotient (
      b, ir_binary (b, IR_SUB, t->column_end, t->column_start), lanes);
  ir_node *slabs = emit_slab_count (t, b, blocks, strips);

  ir_node *pieces
      = ir_for (b, ir_i64 (b, 0), ir_binary (b, IR_MUL, strips, slabs), 1);
  *b = ir_at_end (b->fn, ir_body (pieces));
  ir_node *slab = ir_binary (b, IR_UDIV, ir_counter (pieces), strips);
  ir_node *across = ir_binary (b, IR_SUB, ir_counter (pieces),
                               ir_binary (b, IR_MUL, slab, strips));
  t->first_column = ir_binary (b, IR_ADD, t->column_start,
                               ir_binary (b, IR_MUL, across, lanes));
  t->end_column
      = ir_binary (b, IR_SMIN, ir_binary (b, IR_ADD, t->first_column, lanes),
                   t->column_end);

  ir_node *ends[2];
  for (unsigned i = 0; i < 2; i++)
    {
      ir_node *block = ir_binary (
          b, IR_UDIV,
          ir_binary (b, IR_MUL, ir_binary_imm (b, IR_ADD, slab, i), blocks),
          slabs);
      ends[i] = ir_binary (b, IR_ADD, ir_lower (t->rows),
                           ir_binary (b, IR_MUL, block, height));
    }
  t->first_row = ends[0];
  t->end_row = ir_binary (b, IR_SMIN, ends[1], ir_upper (t->rows));
  return pieces;
}

/* Opens the loop over the piece's strips, if it has several, and moves B into
   it.  */
static strip
open_strips (const tiler *t, ir_builder *b)
{
  if (ir_is_const (t->strips, 1))
    return (strip){ ir_i64 (b, 0), t->first_column, t->end_column };
  ir_node *lanes = ir_i64 (b, t->plan->lanes);
  ir_node *count = ceiling_quotient (
      b, ir_binary (b, IR_SUB, t->end_column, t->first_column), lanes);
  ir_node *loop = ir_for (b, ir_i64 (b, 0), count, 1);
  *b = ir_at_end (b->fn, ir_body (loop));
  ir_node *first = ir_binary (b, IR_ADD, t->first_column,
                              ir_binary (b, IR_MUL, ir_counter (loop), lanes));
  return (strip){ ir_counter (loop), first,
                  ir_binary (b, IR_SMIN, ir_binary (b, IR_ADD, first, lanes),
                             t->end_column) };
}

/* Whether ROW has a column in the strip.  */
static ir_node *
has_work (const tiler *t, ir_builder *b, ir_node *row)
{
  ir_node *exists = t->rows_divide ? ir_bool (b, true)
                                   : ir_binary (b, IR_SLT, row, t->end_row);
  if (t->is_rectangle)
    return exists;
  ir_node *lower = ir_binary (b, IR_SMAX, column_bound (t, b, false, row),
                              t->first_column);
  ir_node *upper
      = ir_binary (b, IR_SMIN, column_bound (t, b, true, row), t->end_column);
  return both (b, exists, ir_binary (b, IR_SLT, lower, upper));
}

/* Opens a branch for when a row of the block from TOP has work, and moves B
   into it.  Returns such a row.  The columns grow or shrink steadily, so the
   first or the last will do.  */
static ir_node *
open_busy_block (const tiler *t, ir_builder *b, ir_node *top)
{
  if (t->is_rectangle)
    return top;
  ir_node *bottom = ir_binary_imm (
      b, IR_SUB,
      ir_binary (b, IR_SMIN, ir_binary_imm (b, IR_ADD, top, t->plan->rows),
                 t->end_row),
      1);
  ir_node *top_works = has_work (t, b, top);
  ir_node *busy_row = ir_select (b, top_works, top, bottom);
  *b = ir_at_end (b->fn, ir_if (b, ir_binary (b, IR_OR, top_works,
                                              has_work (t, b, bottom)))
                             ->blocks[0]);
  return busy_row;
}

/* One of the rows of a block.  */
typedef struct block_row
{
  ir_node *loop, *row, *works;
  ir_node *acting; /* ROW if it WORKS, else one that does.  */
} block_row;

/* Opens the loop over COUNT rows from TOP, and moves B into it.  */
static block_row
open_block (const tiler *t, ir_builder *b, ir_node *top, unsigned count)
{
  ir_node *busy_row = open_busy_block (t, b, top);
  block_row r = { .loop = ir_for (b, ir_i64 (b, 0), ir_i64 (b, count), 1) };
  *b = ir_at_end (b->fn, ir_body (r.loop));
  r.row = ir_binary (b, IR_ADD, top, ir_counter (r.loop));
  r.works = has_work (t, b, r.row);
  value_range range = range_of (t->nest->algebra.ranges, ir_counter (t->rows));
  r.acting
      = IR_EMIT (b, IR_ASSUME, IR_I64, ir_select (b, r.works, r.row, busy_row),
                 ir_const (b->fn, IR_I64, range.lower),
                 ir_const (b->fn, IR_I64, range.upper));
  return r;
}

static void
fill_strips (const tiler *t, ir_builder b, const panel_list *panels,
             copiers *made)
{
  strip s = open_strips (t, &b);
  VEC_FOR_EACH (p, *panels)
    {
      ir_node *copier = ir_for (&b, s.first, s.end, 1);
      ir_builder in = ir_at_end (b.fn, ir_body (copier));
      ir_node *lane = ir_binary (&in, IR_SUB, ir_counter (copier), s.first);
      fill_panel (in, p, t->columns, ir_counter (copier), s.number, lane);
      VEC_PUSH (t->nest->arena, made->across, copier);
    }
}

static void
fill_rows (const tiler *t, ir_builder b, ir_node *top,
           const panel_list *panels, copiers *made)
{
  block_row r = open_block (t, &b, top, t->height);
  VEC_FOR_EACH (p, *panels)
    {
      ir_node *copier = fill_panel (b, p, t->rows, r.acting,
                                    ir_counter (r.loop), ir_i64 (&b, 0));
      if (p->walks.count)
        VEC_PUSH (t->nest->arena, made->along, copier);
    }
}

bool
rows_can_repeat (nest *n, const ir_node *rows, const ir_node *columns)
{
  bool has_stored = false;
  VEC_FOR_EACH (a, n->accesses)
    if (ir_is_inside ((*a)->node, columns))
      {
        const ir_node *node = (*a)->node;
        /* It must load what the other row did, so ahead of that one's stores.
         */
        bool is_early = !has_stored && ir_parent (node) == columns;
        if ((*a)->writes
                ? node->op != IR_STORE || ir_loop_around (node) != columns
                : !is_early && is_written_within (n, *a, rows))
          return false;
        has_stored |= (*a)->writes;
      }
  return is_rectangle (n, rows, columns);
}

static void
store_only_if (ir_function *fn, const ir_node *columns, ir_node *condition)
{
  ir_nodes stores = { 0 };
  IR_FOR_EACH_NESTED (node, ir_body (columns))
    if (node->op == IR_STORE)
      VEC_PUSH (fn->arena, stores, node);
  ir_node *branch = NULL;
  VEC_FOR_EACH (store, stores)
    {
      ir_builder b = ir_before (fn, *store);
      /* The fields of a structure stay together.  */
      if (!branch || (*store)->prev != branch)
        branch = ir_if (&b, condition);
      ir_move_before (*store, branch->blocks[0]->last);
    }
}

/* Moves the old body of the rows to B, in the loop of R, for the strip S.  */
static void
move_kernel (const tiler *t, ir_builder *b, const block_row *r, strip s)
{
  ir_node *lower = s.first, *upper = s.end;
  if (poly_varies (t->column_bounds[0], t->rows))
    lower = ir_binary (b, IR_SMAX, lower, column_bound (t, b, false, r->row));
  if (poly_varies (t->column_bounds[1], t->rows))
    upper = ir_binary (b, IR_SMIN, upper, column_bound (t, b, true, r->row));
  if (!t->rows_repeat)
    upper = ir_select (b, r->works, upper, s.first);
  else if (!t->rows_divide)
    store_only_if (b->fn, t->columns, r->works);

  IR_FOR_EACH_NODE_SAFE (node, ir_body (t->rows))
    if (node->op != IR_YIELD)
      ir_move_before (node, ir_body (r->loop)->last);
  ir_replace_in (ir_body (r->loop), ir_counter (t->rows), r->acting);
  t->columns->operands.items[0] = lower;
  t->columns->operands.items[1] = upper;
}

static bool
divides (const tiler *t, unsigned divisor, const ir_node *loop)
{
  algebra *al = &t->nest->algebra;
  int64_t trips;
  return poly_is_constant (trip_count (al, loop), &trips)
         && trips % divisor == 0;
}

static bool
is_masked (const tiler *t)
{
  return !t->lanes_divide || !(t->rows_divide || t->rows_repeat);
}

/* A small operand that lies well is better read where it is.  */
static ir_nodes
worth_packing (const tiler *t, const lane_view *view)
{
  nest *n = t->nest;
  ir_nodes shared = shared_by_rows (view, t->rows), values = { 0 };
  VEC_FOR_EACH (value, shared)
    {
      const memory_access *a = nest_access (n, *value);
      if (!a || t->plan->uses_amx || is_masked (t)
          || layout_of (view, a) != LAYOUT_CONTIGUOUS
          || poly_range (&n->algebra, a->offset).upper
                 > n->job->target.level1_bytes / 2)
        VEC_PUSH (n->arena, values, *value);
    }
  return values;
}

/* Whole strips are copied without a mask, which lets loads be transposed.  */
static void
vectorise_across (const tiler *t, ir_node *copier)
{
  nest *n = t->nest;
  unsigned lanes = t->plan->lanes;
  if (!t->lanes_divide)
    {
      ir_builder b = ir_before (n->fn, copier);
      ir_node *width
          = ir_binary (&b, IR_SUB, ir_upper (copier), ir_lower (copier));
      ir_node *short_copier = version_loop (
          n->fn, copier, ir_binary_imm (&b, IR_SLT, width, lanes));
      nest_refresh (n);
      lane_view view = view_as_lanes (n, short_copier);
      vectorise_strip (&view, ir_lower (copier), lanes, true);
    }
  lane_view view = view_as_lanes (n, copier);
  vectorise_strip (&view, ir_lower (copier), lanes, false);
}

static void
vectorise_along (const tiler *t, ir_node *copier)
{
  lane_view view = view_as_lanes (t->nest, copier);
  vector_plan plan
      = { .lanes = t->plan->lanes, .tail_lanes = 1, .independent = true };
  if (!copier->results.count && can_vectorise (&view))
    vectorise (t->nest, copier, &plan, &(carry_list){ 0 });
}

/* Returns the last loop over words.  */
static ir_node *
take_words (nest *n, const dot_loops *sums)
{
  ir_node *words = NULL;
  VEC_FOR_EACH (sum, *sums)
    words = sum_in_dots (n, sum);
  if (words)
    nest_refresh (n);
  return words;
}

/* Opens the loop over the kernel's turns in the block from TOP, if it has
   several, and moves B into it.  Returns the first row of a turn.  */
static ir_node *
open_turns (const tiler *t, ir_builder *b, ir_node *top)
{
  if (t->height == t->plan->rows)
    return top;
  ir_node *end = ir_binary (b, IR_SMIN, t->end_row,
                            ir_binary_imm (b, IR_ADD, top, t->height));
  ir_node *turns = ir_for (b, top, end, t->plan->rows);
  *b = ir_at_end (b->fn, ir_body (turns));
  return ir_counter (turns);
}

ir_node *
tile (nest *n, ir_node *rows, ir_node *columns, const tile_plan *plan)
{
  dot_loops sums = find_dot_loops (n, rows, columns);
  ir_node *words = take_words (n, &sums);
  algebra *al = &n->algebra;
  tiler t = { n,
              plan,
              rows,
              columns,
              plan->uses_amx ? DAVIT_TILE_SIDE : plan->rows,
              .column_bounds = { poly_of (al, ir_lower (columns)),
                                 poly_of (al, ir_upper (columns)) },
              .is_rectangle = is_rectangle (n, rows, columns),
              .rows_repeat = rows_can_repeat (n, rows, columns) };
  t.rows_divide = divides (&t, t.height, rows);
  t.lanes_divide = t.is_rectangle && divides (&t, plan->lanes, columns);
  lane_view view = view_as_lanes (n, columns);
  ir_nodes by_rows = worth_packing (&t, &view),
           by_columns = shared_by_columns (&view, rows, plan->uses_amx);

  copiers made = { 0 };
  ir_builder b = ir_before (n->fn, rows);
  panel_list of_strips
      = plan_panels (n, &b, &by_rows, columns, rows, plan->lanes),
      of_rows = plan_panels (n, &b, &by_columns, columns, rows, 1);
  ir_node *pieces = open_pieces (&t, &b, of_rows.count ? &of_strips : NULL);
  if (of_rows.count)
    open_panels (&b, &of_strips, STRIPS_PER_PACK, panel_budget (&t));
  else
    open_panels (&b, &of_strips, 1, 0);
  open_panels (&b, &of_rows, t.height, 0);
  fill_strips (&t, b, &of_strips, &made);
  ir_node *blocks = ir_for (&b, t.first_row, t.end_row, t.height);
  b = ir_at_end (n->fn, ir_body (blocks));
  if (of_rows.count)
    fill_rows (&t, b, ir_counter (blocks), &of_rows, &made);
  strip s = open_strips (&t, &b);
  head_start start = { 0 };
  if (plan->uses_amx)
    start = start_with_amx (n, &b, sums.items, words, &of_rows, &of_strips,
                            s.number);
  ir_node *top = open_turns (&t, &b, ir_counter (blocks));
  block_row r = open_block (&t, &b, top, plan->rows);
  ir_node *page = ir_counter (r.loop);
  if (top != ir_counter (blocks))
    page = ir_binary (&b, IR_SUB, r.row, ir_counter (blocks));
  move_kernel (&t, &b, &r, s);
  read_panels (n->fn, &of_strips, s.number, s.first);
  read_panels (n->fn, &of_rows, page, NULL);
  resume_after_amx (n, &start, page, columns, s.first);
  ir_remove (rows);
  opt_remove_dead (n->fn, ir_body (r.loop));

  nest_refresh (n);
  VEC_FOR_EACH (copier, made.along)
    vectorise_along (&t, *copier);
  VEC_FOR_EACH (copier, made.across)
    vectorise_across (&t, *copier);
  view = view_as_lanes (n, columns);
  view.in_tile = t.rows_repeat;
  vectorise_strip (&view, s.first, plan->lanes, is_masked (&t));
  opt_remove_dead (n->fn, ir_body (r.loop));
  jam (n->fn, r.loop);
  return pieces;
}
