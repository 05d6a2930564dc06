/* Recognising a loop over time whose steps are sweeps of a stencil.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/analysis/sweeps.h"

#include "loop/analysis/delinearise.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"

enum
{
  MAX_REACH = 8
};

/* The row that STORE writes, or null.  */
static const poly *
row_written (nest *n, const memory_access *store)
{
  if (!is_rooted (store->array))
    return NULL;
  delinearise (n, store->array);
  if (!store->via && store->rank)
    return store->subscripts[0];

  int64_t size = first_on_path (store)->bytes;
  const poly *row = poly_constant (&n->algebra, 0);
  POLY_FOR_EACH (term, first_on_path (store)->offset)
  {
    poly_term part = *term;
    part.coefficient /= size;
    row = poly_add (&n->algebra, row, poly_from_term (&n->algebra, &part));
  }
  return row;
}

static bool
describe_sweep (nest *n, const ir_node *loop, sweep *s)
{
  const poly *row = NULL;
  VEC_FOR_EACH (a, n->accesses)
    if (!row && (*a)->writes
        && ((*a)->node == s->node || ir_is_inside ((*a)->node, s->node)))
      row = row_written (n, *a);
  if (s->node->results.count || !row)
    return false;
  s->is_pinned = !poly_varies (row, loop);
  if (s->is_pinned || s->node->op != IR_FOR)
    {
      s->row = row;
      return s->is_pinned;
    }
  s->row = poly_atom (&n->algebra, ir_counter (s->node));
  return is_freely_parallel (n, s->node)
         && !ir_is_inside (ir_lower (s->node), loop)
         && !ir_is_inside (ir_upper (s->node), loop);
}

/* Lists what has an effect in BLOCK.  A load of what the loop writes counts as
   one, since it cannot be left to every tile.  */
static void
list_statements (const nest *n, const ir_node *loop, const ir_block *block,
                 ir_nodes *found)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op == IR_IF && !node->results.count)
      for (unsigned arm = 0; arm < 2; arm++)
        list_statements (n, loop, node->blocks[arm], found);
    else if (node->op == IR_LOAD
                 ? is_written_within (n, nest_access (n, node), loop)
                 : node->op != IR_YIELD && !(ir_traits (node) & IR_PURE))
      VEC_PUSH (n->arena, *found, node);
}

const sweep *
sweep_of (const time_steps *steps, const memory_access *a)
{
  VEC_FOR_EACH (s, steps->sweeps)
    if (a->node == s->node || ir_is_inside (a->node, s->node))
      return s;
  return NULL;
}

static bool
find_reach (nest *n, const ir_node *loop, time_steps *steps)
{
  steps->reach = 1;
  VEC_FOR_EACH (first, n->accesses)
    VEC_FOR_EACH (second, n->accesses)
      {
        const sweep *from = sweep_of (steps, *first),
                    *to = sweep_of (steps, *second);
        while (from && to
               && may_depend (
                   n, *first, *second,
                   (dependence_query){ loop, .gap = { from->row, to->row,
                                                      steps->reach + 1 } }))
          if (++steps->reach > MAX_REACH)
            return false;
      }
  return true;
}

time_steps
find_time_steps (nest *n, const ir_node *loop)
{
  const time_steps none = { 0 };
  if (!is_counted (loop) || loop->results.count
      || poly_range (&n->algebra, trip_count (&n->algebra, loop)).upper
             < FEWEST_STEPS)
    return none;
  time_steps steps = none;
  ir_nodes statements = { 0 };
  list_statements (n, loop, ir_body (loop), &statements);
  bool has_rows = false;
  VEC_FOR_EACH (node, statements)
    {
      sweep s = { .node = *node };
      if (ir_nested_traits (*node) & IR_EFFECT
          || !describe_sweep (n, loop, &s))
        return none;
      has_rows |= !s.is_pinned;
      VEC_PUSH (n->arena, steps.sweeps, s);
    }
  return has_rows && find_reach (n, loop, &steps) ? steps : none;
}

bool
are_current (const nest *n, const ir_node *loop, const time_steps *steps)
{
  ir_nodes statements = { 0 };
  list_statements (n, loop, ir_body (loop), &statements);
  bool same = statements.count && statements.count == steps->sweeps.count;
  for (unsigned i = 0; same && i < statements.count; i++)
    same = statements.items[i] == steps->sweeps.items[i].node;
  return same;
}
