/* Counting a sliding window from zero.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [x − r, x + r]          for t in [0, 2·r]
       sum += a[i]                      sum += a[x − r + t]

   The loop then runs alike for every x, so vectors can go along x.  */

#include "loop/transform/transform.h"

static void
count_from_zero (nest *n, ir_node *loop, const poly *trips)
{
  ir_builder b = ir_before (n->fn, ir_body (loop)->first);
  ir_node *counter = ir_counter (loop), *lower = ir_lower (loop);
  ir_node *moved = ir_binary (&b, IR_ADD, lower, lower);
  ir_replace (counter, moved);
  moved->operands.items[1] = counter;
  moved->flags = IR_NSW;

  b = ir_before (n->fn, loop);
  loop->operands.items[0] = ir_i64 (&b, 0);
  loop->operands.items[1] = poly_emit (&b, trips, NULL);
}

bool
normalise_windows_in (nest *n, const ir_block *block)
{
  bool changed = false;
  IR_FOR_EACH_NESTED (loop, block)
    if (loop->op == IR_FOR && loop->imm == 1
        && ir_is_inside (ir_lower (loop), n->version))
      {
        const poly *trips = trip_count (&n->algebra, loop);
        value_range range = poly_range (&n->algebra, trips);
        if (range.lower < INT64_MIN || range.upper > INT64_MAX
            || poly_varies (trips, n->version))
          continue;
        count_from_zero (n, loop, trips);
        algebra_reset (&n->algebra, n->fn);
        nest_record (n, DAVIT_STEP_WINDOWS, loop, NULL);
        changed = true;
      }
  return changed;
}

void
normalise_windows (nest *n)
{
  normalise_windows_in (n, nest_body (n));
}
