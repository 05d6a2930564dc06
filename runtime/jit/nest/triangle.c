/* Blocking a loop in which each iteration uses all the earlier ones.
   SPDX-License-Identifier: GPL-3.0-or-later

     for j                            for each block of j, from b
       for k in [0, j)                  for j in the block
         x[j] −= l[j][k] * x[k]           for k in [0, b) ...
       x[j] /= l[j][j]                    for k in [b, j) ...
                                          x[j] /= l[j][j]

   Nothing changes order here.  But the long part, up to b, now needs nothing
   from the block, so distribution can give it a parallel loop of its own.
   Substitutions and left-looking factorisations have this form.  */

#include "jit/nest/restructure.h"
#include "jit/nest/verdict.h"

enum
{
  /* Enough for the widest vectors, and little beside the long part.  */
  BLOCK = 32
};

/* Whether INNER is a serial loop that gains one iteration with each of
   OUTER's.  */
static bool
grows_with (nest *n, const ir_node *inner, const ir_node *outer)
{
  if (!is_counted (inner) || ir_is_inside (ir_lower (inner), outer)
      || loops_in (n->arena, ir_body (inner)).count)
    return false;
  const poly *rest, *end = poly_of (&n->algebra, ir_upper (inner));
  int64_t step;
  return poly_is_constant (
             poly_factor (&n->algebra, end, ir_counter (outer), &rest), &step)
         && step == 1 && !poly_varies (rest, outer)
         && thread_obstacle (n, inner).reason;
}

/* The first loop in OUTER, if that is a triangle's.  */
static ir_node *
triangle_in (nest *n, const ir_node *outer)
{
  if (!is_counted (outer) || outer->results.count
      || judge (n, outer)->obstacle.reason != DAVIT_REASON_DEPENDENCE
      || poly_range (&n->algebra, trip_count (&n->algebra, outer)).upper
             < (ir_int)2 * BLOCK)
    return NULL;
  IR_FOR_EACH_NODE (node, ir_body (outer))
    if (ir_is_loop (node))
      return grows_with (n, node, outer) ? node : NULL;
  return NULL;
}

static void
block_triangle (nest *n, ir_node *outer, ir_node *inner)
{
  ir_function *fn = n->fn;
  const poly *end = poly_of (&n->algebra, ir_upper (inner));
  ir_builder b = ir_before (fn, outer);
  ir_node *blocks = ir_for (
      &b, ir_i64 (&b, 0),
      ceiling_quotient (&b, emit_trip_count (&b, outer), ir_i64 (&b, BLOCK)),
      1);
  ir_move_before (outer, ir_body (blocks)->last);

  b = ir_before (fn, outer);
  ir_node *skipped = ir_binary_imm (&b, IR_MUL, ir_counter (blocks), BLOCK);
  ir_node *first = ir_binary (&b, IR_ADD, ir_lower (outer), skipped);
  ir_node *length = ir_binary_imm (
      &b, IR_SMIN, ir_binary (&b, IR_SUB, ir_upper (outer), first), BLOCK);
  outer->operands.items[0] = first;
  outer->operands.items[1] = ir_binary (&b, IR_ADD, first, length);
  ir_map at_first = { .arena = n->arena };
  ir_map_put (&at_first, ir_counter (outer), first);
  ir_node *cut = poly_emit (&b, end, &at_first);
  ir_node *resume = ir_binary (&b, IR_SMAX, cut, ir_lower (inner));

  ir_map map = { .arena = n->arena };
  b = ir_before (fn, inner);
  ir_node *long_part = ir_clone (&b, inner, &map);
  long_part->operands.items[1] = cut;
  inner->operands.items[0] = resume;
  for (unsigned i = 0; i < inner->results.count; i++)
    *ir_initial (inner, i) = long_part->results.items[i];
}

static void
block_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (thread_obstacle (n, *loop).reason)
      {
        ir_node *inner = triangle_in (n, *loop);
        if (!inner)
          {
            block_in (n, ir_body (*loop));
            continue;
          }
        block_triangle (n, *loop, inner);
        nest_refresh (n);
      }
}

void
block_triangles (nest *n)
{
  block_in (n, nest_body (n));
}
