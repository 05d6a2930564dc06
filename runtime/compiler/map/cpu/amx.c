/* Leaving a tile's sums to AMX.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j in a square         done = multiply_tiles (square, panels)
       s = 0                      for i, j in a square
       for k in [0, n)              s = square[i][j]
         s += dot (…)               for k in [done, n)
                                      s += dot (…)

   The panels lie as the tile registers want them.  libdavit decides whether
   those may be used, and the vectors do what it leaves.  */

#include "map/cpu/amx.h"

#include "loop/analysis/estimate.h"

enum
{
  /* Of words, to pay for a square's way through memory.  */
  FEWEST_WORDS = 2 * DAVIT_TILE_DEPTH
};

bool
suits_amx (nest *n, const ir_node *rows, const ir_node *columns,
           const dot_loops *sums)
{
  if (!(n->job->target.extensions & CPU_AMX) || sums->count != 1
      || !jit_enabled (n->job, DAVIT_STEP_AMX))
    return false;
  const dot_loop *sum = sums->items;
  VEC_FOR_EACH (form, sum->forms)
    if (form->op == IR_DOT2)
      return false;
  return ir_parent (sum->loop) == columns
         && expected_trips (n, sum->loop) >= FEWEST_WORDS * sum->parts
         && expected_trips (n, rows) >= DAVIT_TILE_DEPTH;
}

static const panel *
panel_of (const panel_list *panels, const ir_node *value, const ir_node *loop)
{
  VEC_FOR_EACH (p, *panels)
    if (p->value == value && p->walks.count == 1 && p->walks.items[0] == loop)
      return p;
  return NULL;
}

head_start
start_with_amx (nest *n, ir_builder *b, const dot_loop *sum, ir_node *loop,
                const panel_list *of_rows, const panel_list *of_strips,
                ir_node *page)
{
  head_start start = { .loop = loop };
  for (unsigned i = 0; i < sum->forms.count; i++)
    {
      const ir_node *dot = term_of (loop, i);
      unsigned side = sum->forms.items[i].of_rows;
      const panel *rows = panel_of (of_rows, ir_operand (dot, side), loop),
                  *columns
                  = panel_of (of_strips, ir_operand (dot, !side), loop);
      if (!rows || !columns)
        return (head_start){ 0 };
      ir_node *square = IR_EMIT (
          b, IR_LOCAL, IR_PTR,
          ir_i64 (b, (int64_t)DAVIT_TILE_SIDE * DAVIT_TILE_SIDE * 4));
      ir_node *strip
          = ir_index (b, columns->memory,
                      ir_binary (b, IR_MUL, page, columns->page_bytes), 1);
      /* All do as much as the first.  */
      start.count = IR_EMIT (b, IR_MULTIPLY_TILES, IR_I64, square,
                             rows->memory, rows->page_bytes, strip,
                             start.count ? start.count : ir_upper (loop));
      start.count->imm = dot->op == IR_BFDOT2 ? DAVIT_BFLOAT_BY_BFLOAT
                         : side               ? DAVIT_SIGNED_BY_UNSIGNED
                                              : DAVIT_UNSIGNED_BY_SIGNED;
      VEC_PUSH (n->arena, start.squares, square);
    }
  nest_record (n, DAVIT_STEP_AMX, sum->loop, "AMX");
  return start;
}

void
resume_after_amx (nest *n, const head_start *start, ir_node *row,
                  const ir_node *columns, ir_node *first)
{
  if (!start->loop)
    return;
  ir_builder b = ir_before (n->fn, start->loop);
  ir_node *index = ir_binary (
      &b, IR_ADD, ir_binary_imm (&b, IR_MUL, row, DAVIT_TILE_SIDE),
      ir_binary (&b, IR_SUB, ir_counter (columns), first));
  for (unsigned i = 0; i < start->squares.count; i++)
    {
      ir_node **initial = ir_initial (start->loop, i);
      ir_node *done
          = ir_load (&b, (*initial)->type,
                     ir_index (&b, start->squares.items[i], index, 4));
      done->flags = IR_PRIVATE;
      *initial = ir_binary (&b, ir_is_float (done->type) ? IR_FADD : IR_ADD,
                            *initial, done);
    }
  start->loop->operands.items[0] = start->count;
}
