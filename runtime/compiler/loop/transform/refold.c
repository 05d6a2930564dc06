/* Giving rows to a loop that takes a grid for a flat array.
   SPDX-License-Identifier: GPL-3.0-or-later

     for t                               for t
       for y, x: b[y·w + x] = ...          for y, x: b[y·w + x] = ...
       for k in [0, w·h)                   for y in [0, h), x in [0, w)
         a[k] = b[k]                         a[y·w + x] = b[y·w + x]

   A GPU's tiles in time need all sweeps to have one shape.  */

#include "analysis/edit.h"
#include "loop/analysis/delinearise.h"
#include "loop/analysis/stride.h"
#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"

enum
{
  LONGEST_QUOTIENT = 8 /* In terms.  */
};

/* DIVIDEND / DIVISOR, or null unless that is exact.  */
static const poly *
exact_quotient (algebra *al, const poly *dividend, const poly *divisor)
{
  const poly *quotient = poly_constant (al, 0);
  const poly_term *leading = &divisor->terms[0];
  for (unsigned i = 0; dividend && dividend->count; i++)
    {
      poly_term part;
      if (i == LONGEST_QUOTIENT
          || !poly_term_divide (&dividend->terms[0], leading, &part)
          || part.coefficient % leading->coefficient)
        return NULL;
      part.coefficient /= leading->coefficient;
      const poly *more = poly_from_term (al, &part);
      quotient = poly_add (al, quotient, more);
      dividend
          = poly_subtract (al, dividend, poly_multiply (al, more, divisor));
    }
  return dividend ? quotient : NULL;
}

/* The elements in a row of ARR, as a nest of two loops in STEPS sees it; or
   null.  */
static const poly *
row_length (nest *n, const array *arr, const ir_node *steps)
{
  VEC_FOR_EACH (a, arr->accesses)
    for (ir_node *up = ir_parent ((*a)->node); ir_is_inside (up, steps);
         up = ir_parent (up))
      {
        const poly *length
            = up->op == IR_FOR ? poly_divide (
                  &n->algebra, stride_in (n, *a, up), (*a)->bytes)
                               : NULL;
        if (length && !poly_varies (length, n->version)
            && poly_range (&n->algebra, length).lower > SHORTEST_ROW)
          return length;
      }
  return NULL;
}

static void
refold (nest *n, ir_node *loop, const poly *rows, const poly *columns)
{
  value_range range = range_of (n->algebra.ranges, ir_counter (loop));
  ir_builder b = ir_before (n->fn, loop);
  ir_node *length = poly_emit (&b, columns, NULL);
  ir_node *row = enter_loop (&b, ir_i64 (&b, 0), poly_emit (&b, rows, NULL));
  ir_node *start = edit_exact (&b, IR_ADD, ir_lower (loop),
                               edit_exact (&b, IR_MUL, row, length));
  ir_node *column = enter_loop (&b, ir_i64 (&b, 0), length);
  ir_node *flat = known_within (&b, edit_exact (&b, IR_ADD, start, column),
                                range.lower, range.upper);
  reindex_loops (&b, loop, 1, &flat);
}

static bool
try_loop (nest *n, ir_node *loop, const ir_node *steps)
{
  algebra *al = &n->algebra;
  if (!is_counted (loop) || loop->results.count || loop->flags & IR_INDEPENDENT
      || loops_in (n->arena, ir_body (loop)).count || !trip_count (al, loop)
      || poly_varies (trip_count (al, loop), n->version))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && (*a)->array->kind == ARRAY_PLAIN
        && ir_is_inside ((*a)->node, loop)
        && poly_equal (stride_in (n, *a, loop),
                       poly_constant (al, (*a)->bytes)))
      {
        const poly *columns = row_length (n, (*a)->array, steps),
                   *rows = columns ? exact_quotient (al, trip_count (al, loop),
                                                     columns)
                                   : NULL;
        if (!rows || poly_range (al, rows).upper < 2)
          continue;
        refold (n, loop, rows, columns);
        return true;
      }
  return false;
}

void
refold_flat_sweeps (nest *n)
{
  ir_nodes outermost = loops_in (n->arena, nest_body (n));
  if (outermost.count != 1)
    return;
  ir_node *steps = outermost.items[0];
  ir_nodes sweeps = loops_in (n->arena, ir_body (steps));
  VEC_FOR_EACH (loop, sweeps)
    if (is_counted (steps) && try_loop (n, *loop, steps))
      {
        nest_record (n, DAVIT_STEP_REFOLD, *loop, "refolded");
        nest_refresh (n);
      }
}
