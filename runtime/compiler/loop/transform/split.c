/* Splitting a loop at the one iteration that all its dependences involve.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)                    for i in [0, k): parallel
       a[i] −= a[k]                     the body, for i = k
                                        for i in (k, n): parallel

   Such an iteration writes what all the others read: a pivot's row, or the
   row and column of the vertex that paths go through.  The order stays, and
   the parts are analysed afresh, so a wrong guess costs only time.  */

#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/partition.h"
#include "loop/transform/transform.h"

enum
{
  /* Each split makes three copies.  */
  MAX_NODES = 200
};

/* The iteration of LOOP in which the subscript MOVING meets FIXED, or null. */
static const poly *
crossing (algebra *al, const ir_node *loop, const poly *moving,
          const poly *fixed)
{
  const poly *rest;
  int64_t step;
  if (!moving || !fixed || poly_varies (fixed, loop)
      || !poly_is_constant (poly_factor (al, moving, ir_counter (loop), &rest),
                            &step)
      || step == 0 || step == INT64_MIN || poly_varies (rest, loop))
    return NULL;
  return step > 0 ? poly_divide (al, poly_subtract (al, fixed, rest), step)
                  : poly_divide (al, poly_subtract (al, rest, fixed), -step);
}

/* Whether LOOP carries no dependence on either side of iteration AT.  */
static bool
separates (nest *n, const ir_node *loop, const poly *at)
{
  algebra *al = &n->algebra;
  const poly *to_go
      = poly_subtract (al, at, poly_atom (al, ir_counter (loop)));
  dependence_query before = carried_by (loop), after = before;
  before.gap.first = after.gap.second = poly_constant (al, 0);
  before.gap.second = after.gap.first = to_go;
  before.gap.least = after.gap.least = 1;
  return to_go && !find_dependence (n, NULL, before)
         && !find_dependence (n, NULL, after);
}

/* A row's place in the first table counts as one more.  */
static const poly *
subscript (const memory_access *a, unsigned dimension)
{
  return dimension < a->array->dimensions ? a->subscripts[dimension]
                                          : first_on_path (a)->offset;
}

/* The iteration in which STORE writes what some other access always reads,
   if the loop is parallel without it; or null.  */
static const poly *
pivot_for (nest *n, const ir_node *loop, const memory_access *store)
{
  array *arr = store->array;
  delinearise (n, arr);
  VEC_FOR_EACH (load, arr->accesses)
    for (unsigned d = 0; d < arr->dimensions + (store->via != NULL); d++)
      {
        const poly *at
            = ir_is_inside ((*load)->node, loop)
                  ? crossing (&n->algebra, loop, subscript (store, d),
                              subscript (*load, d))
                  : NULL;
        if (at
            && may_depend (n, store, *load,
                           (dependence_query){ .within = loop }))
          return separates (n, loop, at) ? at : NULL;
      }
  return NULL;
}

static const poly *
find_pivot (nest *n, const ir_node *loop)
{
  if (node_count (loop) > MAX_NODES || !is_counted (loop)
      || !loop_dependences (n, loop)->obstacle.reason
      || carried_obstacle (n, loop).reason)
    return NULL;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && is_rooted ((*a)->array)
        && ir_is_inside ((*a)->node, loop))
      {
        const poly *at = pivot_for (n, loop, *a);
        if (at)
          return at;
      }
  return NULL;
}

/* Turns LOOP, which has the iteration from PIVOT to PAST or none, into a
   branch around a loop that plainly has one.  */
static void
make_single (ir_function *fn, ir_node *loop, ir_node *occurs, ir_node *pivot,
             ir_node *past)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *branch = ir_if (&b, occurs);
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *result = loop->results.items[i],
              *before = *ir_initial (loop, i);
      ir_replace (result, ir_merge (fn, branch, before, before));
      branch->blocks[0]->last->operands.items[i] = result;
    }
  ir_move_before (loop, branch->blocks[0]->last);
  loop->operands.items[0] = pivot;
  loop->operands.items[1] = past;
}

/* Returns the parts before iteration AT, for it, and after it.  */
static const loop_part *
split_at (nest *n, ir_node *loop, const poly *at)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *pivot = poly_emit (&b, at, NULL);
  ir_node *past = ir_binary_imm (&b, IR_ADD, pivot, 1);
  cut cuts[2];
  cuts[0] = cut_at (&b, loop, pivot);
  ir_node *occurs = both (&b, ir_binary (&b, IR_SLE, ir_lower (loop), pivot),
                          ir_binary (&b, IR_SLT, pivot, ir_upper (loop)));
  cuts[1] = cut_at (&b, loop, past);
  const loop_part *parts = partition_loop (n->fn, loop, 2, cuts, 0);
  make_single (n->fn, parts[1].loop, occurs, pivot, past);
  return parts;
}

static void
split_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      const poly *at = find_pivot (n, *loop);
      value_range range
          = at ? poly_range (&n->algebra, at) : (value_range){ 0 };
      if (at && range_within (range, INT64_MIN / 2, INT64_MAX / 2))
        {
          const loop_part *parts = split_at (n, *loop, at);
          nest_record (n, DAVIT_STEP_SPLIT, *loop, "split at a pivot");
          nest_refresh (n);
          split_in (n, ir_body (parts[2].loop));
          if (n->device->has_slow_threads)
            split_in (n, ir_body (parts[1].loop));
        }
      split_in (n, ir_body (*loop));
    }
}

void
split_at_pivots (nest *n)
{
  split_in (n, nest_body (n));
}
