/* Counting a sliding window from zero.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [x − r, x + r]          for t in [0, 2·r]
       sum += a[i]                      sum += a[x − r + t]

   The loop then runs alike for every x, so vectors can go along x.  */

#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"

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
        ir_builder b = ir_before (n->fn, loop);
        count_from_zero (n->fn, loop, ir_lower (loop), 1,
                         poly_emit (&b, trips, NULL));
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
