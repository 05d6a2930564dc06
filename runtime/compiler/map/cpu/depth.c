/* Blocking a contraction's sum for the cache.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j                 for each block of k
       s = 0                    for i, j
       for k: s += …              s = is_first ? 0 : so_far[i][j]
       c[i][j] = s                for k in the block: s += …
                                  if is_last: c[i][j] = s; else so_far[i][j] =
   s

   Each sum keeps its order.  Few are so deep as to need this, so the first
   variant has a guard instead, and leaves it to the one for wide indices.  */

#include "map/cpu/depth.h"

#include "loop/analysis/contraction.h"
#include "loop/analysis/estimate.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/perfect.h"

/* In terms.  */
enum
{
  DEEPEST = 12288,
  BLOCK = 2048
};

typedef struct deep_sum
{
  ir_node *rows, *columns, *sum;
} deep_sum;

static bool
find_deep_sum (nest *n, ir_node *rows, deep_sum *it)
{
  ir_node *columns = is_counted (rows) ? perfect_inner (n, rows) : NULL;
  ir_nodes inner
      = columns ? loops_in (n->arena, ir_body (columns)) : (ir_nodes){ 0 };
  if (inner.count != 1)
    return false;
  ir_node *sum = inner.items[0];
  *it = (deep_sum){ rows, columns, sum };
  if (ir_parent (sum) != columns || !is_counted (sum) || !sum->results.count
      || most_trips (n, sum) <= DEEPEST || ir_nested_traits (sum) & IR_WRITES
      || loops_in (n->arena, ir_body (sum)).count)
    return false;
  for (unsigned i = 0; i < 2; i++)
    if (ir_is_inside (ir_operand (sum, i), n->version)
        || ir_is_inside (ir_operand (columns, i), n->version)
        || ir_is_inside (ir_operand (rows, i), n->version))
      return false;
  VEC_FOR_EACH (result, sum->results)
    if ((*result)->type == IR_BOOL)
      return false;
  for (const ir_node *node = sum->prev; node; node = node->prev)
    if (ir_nested_traits (node) & IR_WRITES)
      return false;
  return shares_an_operand (n, rows, columns) && is_freely_parallel (n, rows)
         && is_freely_parallel (n, columns);
}

static ir_node *
from_start (ir_builder *b, const ir_node *loop)
{
  return edit_exact (b, IR_SUB, ir_counter (loop), ir_lower (loop));
}

/* Makes the sums go on from the last block, and leave their ending to the
   last.  */
static void
keep_sums (nest *n, const deep_sum *it, ir_node *blocks, ir_node *is_first,
           ir_node *is_last, ir_node *has_several)
{
  ir_builder ahead = ir_before (n->fn, n->version),
             b = ir_after (n->fn, it->sum);
  ir_node *width = emit_trip_count (&ahead, it->columns),
          *cells = edit_exact (&ahead, IR_MUL, width,
                               emit_trip_count (&ahead, it->rows)),
          *ending = ir_if (&b, is_last);
  cells = ir_select (&ahead, has_several, cells, ir_i64 (&ahead, 0));
  while (ending->next->next)
    ir_move_before (ending->next, ending->blocks[0]->last);

  b = ir_before (n->fn, it->sum);
  ir_node *row = edit_exact (&b, IR_MUL, from_start (&b, it->rows), width),
          *cell = edit_exact (&b, IR_ADD, row, from_start (&b, it->columns));
  ir_builder outside = ir_before (n->fn, blocks),
             later = ir_at_end (n->fn, ending->blocks[1]);
  for (unsigned i = 0; i < it->sum->results.count; i++)
    {
      ir_node *sum = it->sum->results.items[i],
              **initial = ir_initial (it->sum, i),
              *bytes = ir_i64 (&b, ir_bytes (sum->type)),
              *so_far = IR_EMIT (&outside, IR_LOCAL, IR_PTR,
                                 edit_exact (&ahead, IR_MUL, cells, bytes)),
              *place = ir_binary (&b, IR_PTRADD, so_far,
                                  edit_exact (&b, IR_MUL, cell, bytes));
      ir_node *start = ir_if (&b, is_first);
      ir_builder again = ir_at_end (n->fn, start->blocks[1]);
      *initial = ir_merge (n->fn, start, *initial,
                           ir_load (&again, sum->type, place));
      ir_store (&later, place, sum);
    }
}

static void
block_sum (nest *n, const deep_sum *it)
{
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *lower = ir_lower (it->sum), *trips = emit_trip_count (&b, it->sum),
          *end = ir_binary_imm (&b, IR_SMAX, trips, 1),
          *has_several = ir_binary (&b, IR_SLT, ir_i64 (&b, BLOCK), trips);
  b = ir_before (n->fn, it->rows);
  ir_node *blocks = ir_for (&b, ir_i64 (&b, 0), end, BLOCK),
          *done = ir_counter (blocks);
  b = ir_at_end (n->fn, ir_body (blocks));
  ir_node *left = edit_exact (&b, IR_SUB, trips, done),
          *count = ir_binary_imm (&b, IR_SMIN, left, BLOCK),
          *first = edit_exact (&b, IR_ADD, lower, done),
          *is_first = ir_binary_imm (&b, IR_EQ, done, 0),
          *is_last = ir_binary_imm (&b, IR_SLE, left, BLOCK);
  ir_move_before (it->rows, ir_body (blocks)->last);

  b = ir_before (n->fn, ir_body (it->sum)->first);
  ir_node *counter = ir_counter (it->sum),
          *shifted = edit_flagged (&b, IR_ADD, IR_NSW, first, counter);
  ir_replace (counter, shifted);
  shifted->operands.items[1] = counter;
  it->sum->operands.items[0] = ir_i64 (&b, 0);
  it->sum->operands.items[1] = count;
  keep_sums (n, it, blocks, is_first, is_last, has_several);
  nest_record (n, DAVIT_STEP_BLOCK_SUMS, it->sum, "summed in blocks");
}

void
block_deep_sums (nest *n)
{
  VEC (deep_sum) found = { 0 };
  deep_sum it;
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR && !n->in_parallel && find_deep_sum (n, loop, &it))
      VEC_PUSH (n->arena, found, it);
  ir_builder b = ir_before (n->fn, n->version);
  VEC_FOR_EACH (each, found)
    if (n->job->signature.flags & DAVIT_SIGNATURE_WIDE)
      block_sum (n, each);
    else
      nest_require (
          n,
          ir_binary_imm (&b, IR_SLE, emit_trip_count (&b, each->sum), DEEPEST),
          DAVIT_REASON_WIDE_INDEX, each->sum->location);
  if (nest_has_record (n, DAVIT_STEP_BLOCK_SUMS))
    nest_tidy (n);
}
