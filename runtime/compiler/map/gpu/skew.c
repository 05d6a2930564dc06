/* Making a parallel loop of two serial ones, along their diagonals.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j                         for each diagonal of tiles
       a[i][j] = f (a[i − 1][j],        for each tile on it, side by side
                    a[i][j − 1])          for each diagonal of the tile
                                            for each row, side by side

   Each row is first moved SKEW columns past the one above, after which no
   element needs one to its right.  */

#include "map/gpu/skew.h"

#include "loop/analysis/loop-dependences.h"
#include "loop/transform/reindex.h"
#include "map/gpu/kernel.h"
#include "map/gpu/parallel.h"

enum
{
  SIDE = WARP
};

/* Moves B into loops over a grid of DOWN by ACROSS, one diagonal after
   another.  AT gets the row and the column.  */
static void
enter_diagonals (ir_builder *b, ir_node *down, ir_node *across, ir_node *at[2])
{
  const affine_index map[] = { { { 0, 1 }, ir_i64 (b, 0), down },
                               { { 1, -1 }, ir_i64 (b, 0), across } };
  enter_image (b, 2, map, at);
  b->block->owner->flags = IR_PARALLEL_SAFE;
}

static ir_node *
in_tile (ir_builder *b, ir_node *tile, ir_node *offset)
{
  return ir_binary (b, IR_ADD, ir_binary_imm (b, IR_MUL, tile, SIDE), offset);
}

static void
run_along_diagonals (nest *n, ir_node *rows, ir_node *columns, int skew)
{
  ir_builder b = ir_before (n->fn, rows);
  ir_node *height = emit_trip_count (&b, rows),
          *width = emit_trip_count (&b, columns), *side = ir_i64 (&b, SIDE);
  ir_node *skewed = ir_binary (&b, IR_ADD, width,
                               ir_binary_imm (&b, IR_MUL, height, skew));
  ir_node *down = ceiling_quotient (&b, height, side),
          *across = ceiling_quotient (&b, skewed, side);
  ir_node *tile[2], *point[2];
  enter_diagonals (&b, down, across, tile);
  enter_diagonals (&b, side, side, point);

  ir_node *row = in_tile (&b, tile[0], point[0]);
  ir_node *column = ir_binary (&b, IR_SUB, in_tile (&b, tile[1], point[1]),
                               ir_binary_imm (&b, IR_MUL, row, skew));
  ir_node *is_inside
      = ir_binary (&b, IR_AND, ir_binary (&b, IR_ULT, row, height),
                   ir_binary (&b, IR_ULT, column, width));
  b = ir_at_end (n->fn, ir_if (&b, is_inside)->blocks[0]);
  ir_node *counters[2];
  counters[0] = ir_binary (&b, IR_ADD, ir_lower (rows), row);
  counters[1] = ir_binary (&b, IR_ADD, ir_lower (columns), column);
  nest_record_gain (n, DAVIT_STEP_WAVEFRONT, rows, "a wavefront");
  reindex_loops (&b, columns, 2, counters);
}

static bool
skew_in (nest *n, const ir_block *block, bool only_ask)
{
  bool found = false;
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (each, loops)
    {
      const carried_dependences *v = loop_dependences (n, *each);
      if (is_parallel (n, *each))
        continue;
      if (v->skew >= 0 && !only_ask)
        run_along_diagonals (
            n, *each, loops_in (n->arena, ir_body (*each)).items[0], v->skew);
      found |= v->skew >= 0 || skew_in (n, ir_body (*each), only_ask);
    }
  return found;
}

bool
skew_wavefronts (nest *n, bool only_ask)
{
  return skew_in (n, nest_body (n), only_ask);
}
