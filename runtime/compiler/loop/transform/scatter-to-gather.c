/* Turning a convolution that scatters into one that gathers.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, j                      for k
       y[i + j] += x[i] * h[j]       for j, downwards, that has an i = k − j
                                       y[k] += x[k − j] * h[j]

   Each element still gets its terms in the order of i.  But the outer loop is
   now parallel, and the sum can stay in a register.  */

#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/stride.h"
#include "loop/transform/reindex.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  /* With fewer, most sums are cut short by the ends.  */
  FEWEST_ROWS = 32
};

/* 1 or −1, if each iteration of the two loops shares memory only with those
   that have the same i + SIGN · j; else 0.  */
static int
find_sign (nest *n, const ir_node *outer, const ir_node *inner)
{
  algebra *al = &n->algebra;
  int64_t down = 0, across = 0;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, inner)
        && !(poly_is_constant (stride_in (n, *a, outer), &down)
             && poly_is_constant (stride_in (n, *a, inner), &across)))
      return 0;
  if (!down || (down != across && down != -across))
    return 0;
  int sign = down == across ? 1 : -1;
  const poly *k
      = poly_add (al, poly_atom (al, ir_counter (outer)),
                  poly_scale (al, poly_atom (al, ir_counter (inner)), sign));
  dependence_query apart = { outer, .gap = { k, k, 1 } };
  return find_dependence (n, NULL, apart) ? 0 : sign;
}

static bool
has_short_bounds (nest *n, const ir_node *loop)
{
  for (unsigned i = 0; i < 2; i++)
    if (!range_within (range_of (n->algebra.ranges, ir_operand (loop, i)),
                       INT64_MIN / 8, INT64_MAX / 8))
      return false;
  return true;
}

/* The new inner counter is t = −SIGN · j, so that i = k + t.  */
static void
gather (nest *n, ir_node *outer, ir_node *inner, int sign)
{
  const affine_index map[]
      = { { { 1, 1 }, ir_lower (outer), ir_upper (outer) },
          { { 0, -sign }, ir_lower (inner), ir_upper (inner) } };
  ir_builder b = ir_before (n->fn, outer);
  ir_node *values[2];
  enter_image (&b, 2, map, values);
  b.block->owner->location = inner->location;
  reindex_loops (&b, inner, 2, values);
}

static bool
gather_once (nest *n)
{
  IR_FOR_EACH_NESTED (outer, nest_body (n))
    {
      ir_node *inner = outer->op == IR_FOR ? perfect_inner (n, outer) : NULL;
      if (!inner || ir_is_inside (ir_lower (inner), outer)
          || ir_is_inside (ir_upper (inner), outer)
          || loops_in (n->arena, ir_body (inner)).count
          || most_trips (n, outer) <= FEWEST_ROWS
          || !has_short_bounds (n, outer) || !has_short_bounds (n, inner)
          || is_independent (loop_dependences (n, outer)))
        continue;
      int sign = find_sign (n, outer, inner);
      if (sign)
        {
          gather (n, outer, inner, sign);
          nest_record (n, DAVIT_STEP_SCATTER_TO_GATHER, outer,
                       "made a gather");
          return true;
        }
    }
  return false;
}

void
gather_scattered_sums (nest *n)
{
  while (gather_once (n))
    {
      opt_hoist_invariants (n->fn, nest_body (n));
      nest_tidy (n);
    }
}
