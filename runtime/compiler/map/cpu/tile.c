/* Register tiles.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                      for each piece: a slab of i, a strip of j
       for j                      pack what all i share
         <a loop over k>          for a few i at a time
                                    <one loop over k, for those i and all
                                     of the strip, with its sums in registers>

   One kernel serves whole tiles, edges and diagonals alike.  A row that has
   nothing to do in a tile goes through the motions of one that has, with all
   its lanes turned off.  */

#include "map/cpu/tile.h"

#include "loop/transform/jam.h"
#include "map/vector/vectorise.h"
#include "scalar/opt.h"

enum
{
  /* Keeps a slab's own operand in cache from one strip to the next.  */
  TALLEST_SLAB = 384,
  /* Row blocks that pay for packing a strip once more.  */
  BLOCKS_PER_PACK = 8,
  PIECES_PER_THREAD = 4
};

typedef struct tiler
{
  nest *nest;
  const tile_plan *plan;
  ir_node *rows, *columns;
  const poly *column_bounds[2];
  bool is_rectangle, rows_divide, lanes_divide;
  ir_node *column_start, *column_end; /* Over all rows.  */
  /* The piece at hand.  */
  ir_node *first_row, *end_row, *first_column, *end_column;
} tiler;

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
      = ceiling_quotient (b, blocks, ir_i64 (b, TALLEST_SLAB / t->plan->rows));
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

/* Opens the loop over pieces, and moves B into it.  */
static ir_node *
open_pieces (tiler *t, ir_builder *b)
{
  ir_node *lanes = ir_i64 (b, t->plan->lanes),
          *height = ir_i64 (b, t->plan->rows);
  t->column_start = outermost_column (t, b, false);
  t->column_end
      = ir_binary (b, IR_SMAX, outermost_column (t, b, true), t->column_start);
  ir_node *strips = ceiling_quotient (
      b, ir_binary (b, IR_SUB, t->column_end, t->column_start), lanes);
  ir_node *blocks = ceiling_quotient (b, emit_trip_count (b, t->rows), height);
  ir_node *slabs = emit_slab_count (t, b, blocks, strips);

  ir_node *pieces
      = ir_for (b, ir_i64 (b, 0), ir_binary (b, IR_MUL, strips, slabs), 1);
  *b = ir_at_end (b->fn, ir_body (pieces));
  ir_node *slab = ir_binary (b, IR_UDIV, ir_counter (pieces), strips);
  ir_node *strip = ir_binary (b, IR_SUB, ir_counter (pieces),
                              ir_binary (b, IR_MUL, slab, strips));
  t->first_column = ir_binary (b, IR_ADD, t->column_start,
                               ir_binary (b, IR_MUL, strip, lanes));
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

/* Moves the old body of the rows into a loop over one block, which it
   returns.  */
static ir_node *
emit_blocks (const tiler *t, ir_builder *b)
{
  ir_node *blocks = ir_for (b, t->first_row, t->end_row, t->plan->rows);
  *b = ir_at_end (b->fn, ir_body (blocks));
  ir_node *busy_row = open_busy_block (t, b, ir_counter (blocks));
  ir_node *block = ir_for (b, ir_i64 (b, 0), ir_i64 (b, t->plan->rows), 1);

  *b = ir_at_end (b->fn, ir_body (block));
  ir_node *row
      = ir_binary (b, IR_ADD, ir_counter (blocks), ir_counter (block));
  ir_node *works = has_work (t, b, row);
  ir_node *acting_row = ir_select (b, works, row, busy_row);
  value_range range = range_of (t->nest->algebra.ranges, ir_counter (t->rows));
  acting_row = IR_EMIT (b, IR_ASSUME, IR_I64, acting_row,
                        ir_const (b->fn, IR_I64, range.lower),
                        ir_const (b->fn, IR_I64, range.upper));

  ir_node *lower = t->first_column, *upper = t->end_column;
  if (poly_varies (t->column_bounds[0], t->rows))
    lower = ir_binary (b, IR_SMAX, lower, column_bound (t, b, false, row));
  if (poly_varies (t->column_bounds[1], t->rows))
    upper = ir_binary (b, IR_SMIN, upper, column_bound (t, b, true, row));
  upper = ir_select (b, works, upper, t->first_column);

  IR_FOR_EACH_NODE_SAFE (node, ir_body (t->rows))
    if (node->op != IR_YIELD)
      ir_move_before (node, ir_body (block)->last);
  ir_replace_in (ir_body (block), ir_counter (t->rows), acting_row);
  t->columns->operands.items[0] = lower;
  t->columns->operands.items[1] = upper;
  return block;
}

static bool
is_multiple (const poly *p, unsigned of)
{
  int64_t value;
  return poly_is_constant (p, &value) && value % of == 0;
}

/* A small operand that lies well is better read where it is.  */
static access_list
worth_packing (const tiler *t)
{
  nest *n = t->nest;
  lane_view view = view_as_lanes (n, t->columns);
  access_list loads = { 0 };
  VEC_FOR_EACH (old, t->plan->packed)
    {
      memory_access *a = nest_access (n, (*old)->node);
      if (!t->lanes_divide || !t->rows_divide
          || layout_of (&view, a) != LAYOUT_CONTIGUOUS
          || poly_range (&n->algebra, a->offset).upper
                 > n->job->target.level1_bytes / 2)
        VEC_PUSH (n->arena, loads, a);
    }
  return loads;
}

/* Whole strips are copied without a mask, which lets loads be transposed.  */
static void
vectorise_copier (nest *n, ir_node *copier, unsigned lanes, bool may_be_short)
{
  if (may_be_short)
    {
      ir_builder b = ir_before (n->fn, copier);
      ir_node *width
          = ir_binary (&b, IR_SUB, ir_upper (copier), ir_lower (copier));
      ir_node *if_short = ir_if (&b, ir_binary_imm (&b, IR_SLT, width, lanes));
      ir_map map = { .arena = n->arena };
      b = ir_at_end (n->fn, if_short->blocks[0]);
      ir_node *short_copier = ir_clone (&b, copier, &map);
      ir_move_before (copier, if_short->blocks[1]->last);
      nest_refresh (n);
      vectorise_strip (n, short_copier, ir_lower (copier), lanes, true);
    }
  vectorise_strip (n, copier, ir_lower (copier), lanes, false);
}

ir_node *
tile (nest *n, ir_node *rows, ir_node *columns, const tile_plan *plan)
{
  algebra *al = &n->algebra;
  tiler t = { n, plan, rows, columns,
              .column_bounds = { poly_of (al, ir_lower (columns)),
                                 poly_of (al, ir_upper (columns)) } };
  t.is_rectangle = !poly_varies (t.column_bounds[0], rows)
                   && !poly_varies (t.column_bounds[1], rows);
  t.rows_divide = is_multiple (trip_count (al, rows), plan->rows);
  t.lanes_divide
      = t.is_rectangle && is_multiple (trip_count (al, columns), plan->lanes);
  access_list packed = worth_packing (&t);

  ir_builder b = ir_before (n->fn, rows);
  ir_node *pieces = open_pieces (&t, &b);
  ir_nodes copiers = { 0 };
  pack_loads (n, &b, &packed, columns, t.first_column, t.end_column,
              plan->lanes, &copiers);
  ir_node *block = emit_blocks (&t, &b);
  ir_remove (rows);

  nest_refresh (n);
  VEC_FOR_EACH (copier, copiers)
    vectorise_copier (n, *copier, plan->lanes, !t.lanes_divide);
  vectorise_strip (n, columns, t.first_column, plan->lanes,
                   !t.lanes_divide || !t.rows_divide);
  opt_remove_dead (n->fn, ir_body (block));
  jam (n->fn, block);
  return pieces;
}
