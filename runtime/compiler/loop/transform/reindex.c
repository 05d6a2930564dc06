/* Running the body of a nest under other loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/transform/reindex.h"

#include "analysis/domain.h"
#include "analysis/edit.h"

ir_node *
enter_loop (ir_builder *b, ir_node *lower, ir_node *upper)
{
  ir_node *loop = ir_for (b, lower, upper, 1);
  *b = ir_at_end (b->fn, ir_body (loop));
  return ir_counter (loop);
}

grid
enter_rows (ir_builder *b, ir_node *lower, ir_node *upper, ir_node *width)
{
  upper = ir_binary (b, IR_SMAX, upper, lower);
  /* This may be worked out ahead of the guards.  */
  ir_node *divisor = ir_binary_imm (b, IR_UMAX, width, 1);
  ir_node *top = ir_binary (b, IR_UDIV, lower, divisor);
  ir_node *row = enter_loop (b, top, ceiling_quotient (b, upper, divisor));
  ir_node *start = edit_exact (b, IR_MUL, row, width);
  ir_node *first
      = ir_binary_imm (b, IR_SMAX, edit_exact (b, IR_SUB, lower, start), 0);
  ir_node *column = enter_loop (
      b, first,
      ir_binary (b, IR_SMIN, edit_exact (b, IR_SUB, upper, start), width));
  return (grid){ ir_counted_loop (row), ir_counted_loop (column), width,
                 start };
}

/* The bounds of an image, by Fourier–Motzkin elimination.  */

typedef VEC (affine_index) constraints;

/* START, plus SIGN times the first COUNT terms of ROW.  */
static ir_node *
add_terms (ir_builder *b, ir_node *start, int sign, const affine_index *row,
           unsigned count, ir_node *const *counters)
{
  for (unsigned i = 0; i < count; i++)
    if (row->factors[i])
      start = edit_exact (b, sign * row->factors[i] > 0 ? IR_ADD : IR_SUB,
                          start, counters[i]);
  return start;
}

static affine_index
negated (ir_builder *b, affine_index row)
{
  for (unsigned i = 0; i < MAX_INDICES; i++)
    row.factors[i] = -row.factors[i];
  ir_node *lower = edit_exact (b, IR_SUB, ir_i64 (b, 1), row.upper);
  row.upper = edit_exact (b, IR_SUB, ir_i64 (b, 1), row.lower);
  row.lower = lower;
  return row;
}

static affine_index
difference (ir_builder *b, affine_index row, const affine_index *other)
{
  for (unsigned i = 0; i < MAX_INDICES; i++)
    row.factors[i] -= other->factors[i];
  row.lower
      = edit_exact (b, IR_ADD, edit_exact (b, IR_SUB, row.lower, other->upper),
                    ir_i64 (b, 1));
  row.upper = edit_exact (b, IR_SUB, row.upper, other->lower);
  return row;
}

/* Enters the loops down to number LEVEL, the last that ROWS involve.  */
static void
enter_levels (ir_builder *b, constraints rows, unsigned level,
              ir_node **counters)
{
  constraints own = { 0 }, outer = { 0 };
  VEC_FOR_EACH (row, rows)
    if (row->factors[level])
      VEC_PUSH (b->fn->arena, own,
                row->factors[level] > 0 ? *row : negated (b, *row));
    else
      VEC_PUSH (b->fn->arena, outer, *row);
  if (level)
    {
      VEC_FOR_EACH (row, own)
        for (const affine_index *other = own.items; other < row; other++)
          VEC_PUSH (b->fn->arena, outer, difference (b, *row, other));
      enter_levels (b, outer, level - 1, counters);
    }
  ir_node *lower = NULL, *upper = NULL;
  VEC_FOR_EACH (row, own)
    {
      ir_node *from = add_terms (b, row->lower, -1, row, level, counters);
      lower = lower ? ir_binary (b, IR_SMAX, lower, from) : from;
    }
  VEC_FOR_EACH (row, own)
    {
      ir_node *to = add_terms (b, row->upper, -1, row, level, counters);
      upper = upper ? ir_binary (b, IR_SMIN, upper, to) : to;
    }
  counters[level] = enter_loop (b, lower, upper);
}

void
enter_image (ir_builder *b, unsigned count, const affine_index *map,
             ir_node **values)
{
  constraints rows = { 0 };
  for (unsigned i = count; i-- > 0;)
    VEC_PUSH (b->fn->arena, rows, map[i]);
  ir_node *counters[MAX_INDICES];
  enter_levels (b, rows, count - 1, counters);
  for (unsigned i = 0; i < count; i++)
    values[i] = add_terms (b, ir_i64 (b, 0), 1, &map[i], count, counters);
}

/* The body.  */

/* Makes HEIR, and the loops around it up to the block of OLD, carry the value
   number INDEX of OLD.  */
static void
hand_over (ir_function *fn, const ir_node *old, unsigned index, ir_node *heir)
{
  unsigned at = ir_add_carried (fn, heir, *ir_initial (old, index));
  ir_replace (ir_carried (old, index), ir_carried (heir, at));
  for (; heir->block != old->block; heir = ir_parent (heir))
    {
      ir_node *outer = ir_parent (heir);
      unsigned around = ir_add_carried (fn, outer, *ir_initial (old, index));
      *ir_initial (heir, at) = ir_carried (outer, around);
      *ir_next (outer, around) = heir->results.items[at];
      at = around;
    }
  ir_replace (old->results.items[index], heir->results.items[at]);
}

void
reindex_loops (ir_builder *b, ir_node *inner, unsigned count,
               ir_node *const *values)
{
  ir_node *outer = ir_parent (inner);
  ir_replace (ir_counter (inner), values[count - 1]);
  for (unsigned i = 0; i < inner->results.count; i++)
    hand_over (b->fn, inner, i, b->block->owner);
  for (unsigned i = 0; i < inner->results.count; i++)
    *ir_next (b->block->owner, i) = *ir_next (inner, i);
  edit_move_contents (ir_body (inner), count > 1 ? inner : b->before);
  ir_remove (inner);
  if (count > 1)
    reindex_loops (b, outer, count - 1, values);
}

void
count_from_zero (ir_function *fn, ir_node *loop, ir_node *first, int64_t step,
                 ir_node *trips)
{
  ir_builder b = ir_before (fn, ir_body (loop)->first);
  ir_node *old = edit_flagged (&b, IR_ADD, IR_NSW, first, first);
  ir_replace (ir_counter (loop), old);
  b = ir_before (fn, old);
  old->operands.items[1]
      = edit_exact (&b, IR_MUL, ir_counter (loop), ir_i64 (&b, step));
  loop->operands.items[0] = ir_i64 (&b, 0);
  loop->operands.items[1] = trips;
}
