/* Splitting a loop at the one iteration that all its dependences involve.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in [0, n)                    for i in [0, k): parallel
       a[i] −= a[k]                     the body, for i = k
                                        for i in (k, n): parallel

   Such an iteration writes what all the others read: a pivot's row, or the
   row and column of the vertex that paths go through.  The order stays, and
   the parts are analysed afresh, so a wrong guess costs only time.  */

#include "analysis/slice.h"
#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/transform.h"

enum
{
  /* Each split makes three copies.  */
  MAX_NODES = 200
};

/* P / DIVISOR, or null unless that divides every term.  */
static const poly *
exact_quotient (algebra *al, const poly *p, int64_t divisor)
{
  const poly *quotient = poly_constant (al, 0);
  POLY_FOR_EACH (term, p)
  {
    poly_term part = *term;
    if (part.coefficient % divisor)
      return NULL;
    part.coefficient /= divisor;
    quotient = poly_add (al, quotient, poly_from_term (al, &part));
  }
  return quotient;
}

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
      || step == 0 || poly_varies (rest, loop))
    return NULL;
  const poly *gap = poly_subtract (al, fixed, rest);
  return gap ? exact_quotient (al, gap, step) : NULL;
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

/* A row's place in its table counts as one more.  */
static const poly *
subscript (const memory_access *a, unsigned dimension)
{
  return dimension < a->array->dimensions ? a->subscripts[dimension]
                                          : a->via->offset;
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
  unsigned size = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    size++;
  if (size > MAX_NODES || !is_counted (loop)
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

/* Cuts LOOP short of iteration AT, and adds the rest after it.  Returns the
   loop that runs the iterations past AT, and sets *ONLY to the one for AT.  */
static ir_node *
split_at (nest *n, ir_node *loop, const poly *at, ir_node **only)
{
  ir_builder b = ir_before (n->fn, loop);
  ir_node *lower = ir_lower (loop), *upper = ir_upper (loop);
  ir_node *pivot = poly_emit (&b, at, NULL);
  ir_node *past = ir_binary_imm (&b, IR_ADD, pivot, 1);
  ir_node *short_of = ir_binary (&b, IR_SMIN, upper, pivot);
  ir_node *occurs = both (&b, ir_binary (&b, IR_SLE, lower, pivot),
                          ir_binary (&b, IR_SLT, pivot, upper));
  ir_node *resume = ir_binary (&b, IR_SMAX, lower, past);

  b = ir_after (n->fn, loop);
  ir_node *branch = ir_if (&b, occurs);
  ir_node *rest = clone_between (&b, loop, resume, upper);
  b = ir_at_end (n->fn, branch->blocks[0]);
  ir_node *once = *only = clone_between (&b, loop, pivot, past);
  loop->operands.items[1] = short_of;
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      ir_node *so_far = loop->results.items[i];
      ir_replace (so_far, rest->results.items[i]);
      *ir_initial (once, i) = so_far;
      *ir_initial (rest, i)
          = ir_merge (n->fn, branch, once->results.items[i], so_far);
    }
  return rest;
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
          ir_node *once, *rest = split_at (n, *loop, at, &once);
          nest_record (n, DAVIT_STEP_SPLIT, *loop, "split at a pivot");
          nest_refresh (n);
          split_in (n, ir_body (rest));
          if (n->device->has_slow_threads)
            split_in (n, ir_body (once));
        }
      split_in (n, ir_body (*loop));
    }
}

void
split_at_pivots (nest *n)
{
  split_in (n, nest_body (n));
}
