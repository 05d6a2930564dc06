/* Finding the range of an index by looking at the data.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i, for k in [0, n)               for k in [0, n)
       y[i] += w[i][k] * x[col[k]]          least = min (least, col[k])
                                            most = max (most, col[k])

   The inspector is the slice of the nest that computes the index, so it makes
   only loads that the nest makes too.  It is later optimised as a nest of its
   own.  */

#include "analysis/slice.h"
#include "loop/guard/guards.h"
#include "scalar/opt.h"

/* Whether the nest stores where the comparisons so far cannot have looked.
   Floats are let pass: no index that is safe to follow is made of them.  */
static bool
has_unchecked_store (nest *n)
{
  VEC_FOR_EACH (a, n->accesses)
    {
      bounder bd = nest_bounder (n);
      interval ignored;
      if ((*a)->writes && !ir_is_float (ir_access_type ((*a)->node))
          && (*a)->array->kind != ARRAY_LOCAL
          && ((*a)->via
              || !find_interval (&bd, (*a)->offset,
                                 domain_of (&n->algebra, (*a)->node->block),
                                 &ignored)))
        return true;
    }
  return false;
}

/* Whether a value that NEEDED loads steers something that can fault.  */
static bool
follows_data (nest *n, const node_set *needed)
{
  node_set loaded = { .arena = n->arena };
  VEC_FOR_EACH (a, n->accesses)
    if (set_has (needed, (*a)->node) && !ir_is_float ((*a)->node->type)
        && (*a)->node->type != IR_PTR)
      set_add (&loaded, (*a)->node);
  spread_taint (&loaded, nest_body (n));
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (set_has (needed, node) && ir_traits (node) & (IR_TRAPS | IR_CONTROL))
      VEC_FOR_EACH (operand, node->operands)
        if (set_has (&loaded, *operand)
            && (ir_nested_traits (node) & IR_TRAPS))
          return true;
  return false;
}

static bool
is_safe_to_run_early (nest *n, const node_set *needed)
{
  VEC_FOR_EACH (a, n->accesses)
    if (set_has (needed, (*a)->node)
        && ((*a)->array->written || (*a)->array->kind >= ARRAY_CHOSEN))
      return false;
  return !follows_data (n, needed) || !has_unchecked_store (n);
}

/* A search would take as long in the inspector as in the nest.  */
static bool
is_cheap (const nest *n, const node_set *needed)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_WHILE && set_has (needed, node))
      return false;
  return true;
}

/* Whether the inspector would itself load through ATOM.  It would follow
   memory that nothing has yet shown the nest to leave alone.  */
static bool
leads_to_itself (nest *n, ir_node *atom, const node_set *needed)
{
  node_set derived = { .arena = n->arena };
  set_add (&derived, atom);
  spread_taint (&derived, nest_body (n));
  VEC_FOR_EACH (a, n->accesses)
    if (set_has (needed, (*a)->node) && (*a)->node->op == IR_LOAD
        && set_has (&derived, ir_operand ((*a)->node, 0)))
      return true;
  return false;
}

/* Makes the loops around VALUE that it does not depend on run just once.
   Returns whether the outermost is one.  */
static bool
skip_repeats (ir_function *fn, ir_node *value, const ir_node *scope)
{
  bool repeats = false;
  for (ir_node *loop = ir_parent (value); loop != scope;
       loop = ir_parent (loop))
    {
      if (!ir_is_loop (loop))
        continue;
      repeats = loop->op == IR_FOR && !loop->results.count;
      IR_FOR_EACH_NESTED (node, ir_body (loop))
        VEC_FOR_EACH (operand, node->operands)
          repeats = repeats && *operand != ir_counter (loop);
      if (repeats)
        run_at_most_once (fn, loop);
    }
  return repeats;
}

ir_node *
track (ir_function *fn, ir_node *value, ir_op op, const ir_node *scope)
{
  ir_int limit = (ir_int)1 << (ir_bits (value->type) - 1);
  ir_node *neutral
      = ir_const (fn, value->type, op == IR_SMIN ? limit - 1 : -limit);
  for (;;)
    {
      ir_block *block = ir_block_of (value);
      ir_node *owner = block->owner;
      if (owner->op == IR_IF)
        value = block == owner->blocks[0]
                    ? ir_merge (fn, owner, value, neutral)
                    : ir_merge (fn, owner, neutral, value);
      else
        {
          unsigned index = ir_add_carried (fn, owner, neutral);
          ir_builder b = ir_at_end (fn, block);
          *ir_next (owner, index)
              = ir_binary (&b, op, ir_carried (owner, index), value);
          value = owner->results.items[index];
        }
      if (owner == scope)
        return value;
    }
}

/* Whether INNER runs over [start[i], start[i + 1]) for the counter of OUTER,
   and nothing else in OUTER looks at that counter.  */
static bool
are_consecutive_ranges (algebra *al, ir_node *outer, ir_node *inner)
{
  ir_node *ends[2];
  const poly *offsets[2];
  ir_node *bases[2];
  for (unsigned i = 0; i < 2; i++)
    {
      ends[i] = ir_operand (inner, i);
      if (ends[i]->op == IR_SEXT || ends[i]->op == IR_ZEXT)
        ends[i] = ir_operand (ends[i], 0);
      if (ends[i]->op != IR_LOAD)
        return false;
      bases[i] = poly_of_address (al, ir_operand (ends[i], 0), &offsets[i]);
    }
  const poly *rest;
  const poly *step = poly_factor (al, offsets[0], ir_counter (outer), &rest);
  if (bases[0] != bases[1] || ir_is_inside (bases[0], outer)
      || ends[0]->type != ends[1]->type
      || ir_lower (inner)->op != ir_upper (inner)->op
      || !poly_is_constant (step, NULL) || poly_varies (rest, outer)
      || !poly_equal (poly_add (al, offsets[0], step), offsets[1]))
    return false;
  IR_FOR_EACH_NESTED (node, ir_body (inner))
    VEC_FOR_EACH (operand, node->operands)
      if (ir_block_of (*operand) == ir_body (outer))
        return false;
  return true;
}

/* The rows of a sparse matrix are too short to inspect one by one.  If each
   starts where the last one ended and none runs backwards, they make one
   range.  Rewrites the loops around VALUE so, and returns a bool for whether
   that holds.  */
static ir_node *
join_ranges (nest *n, ir_node *value, ir_node *scope)
{
  ir_function *fn = n->fn;
  ir_builder b = ir_before (fn, scope);
  ir_node *inner = ir_parent (value), *outer = ir_parent (inner);
  if (inner == scope || !is_counted (inner) || inner->results.count
      || outer == scope || !is_counted (outer) || outer->results.count
      || ir_parent (outer) != scope
      || !are_consecutive_ranges (&n->algebra, outer, inner))
    return ir_bool (&b, true);

  ir_node *start = ir_lower (inner), *end = ir_upper (inner);
  b = ir_before (fn, inner);
  ir_node *rises
      = ir_convert (&b, IR_ZEXT, IR_I32, ir_binary (&b, IR_SLE, start, end));
  ir_node *first = track (fn, start, IR_SMIN, scope);
  ir_node *last = track (fn, end, IR_SMAX, scope);
  ir_node *all_rise = track (fn, rises, IR_SMIN, scope);

  ir_block *arm = scope->blocks[0];
  ir_nodes totals = arm->last->operands;
  ir_move_before (inner, arm->last);
  b = ir_before (fn, inner);
  ir_node *joins = ir_binary_imm (&b, IR_NE, totals.items[all_rise->imm], 0);
  inner->operands.items[0] = totals.items[first->imm];
  inner->operands.items[1] = ir_select (&b, joins, totals.items[last->imm],
                                        totals.items[first->imm]);
  b = ir_after (fn, scope);
  return ir_binary_imm (&b, IR_NE, all_rise, 0);
}

/* An atom for VALUE, or for zero if the inspection has met nothing.  */
static const poly *
found_bound (nest *n, ir_node *value, ir_node *met_any)
{
  ir_builder b = ir_before (n->fn, n->version);
  return poly_atom (&n->algebra, ir_select (&b, met_any, value,
                                            ir_const (n->fn, value->type, 0)));
}

static void
pair_up (ir_map *twins, const ir_nodes *first, const ir_nodes *second)
{
  for (unsigned i = 0; i < first->count; i++)
    ir_map_put (twins, first->items[i], second->items[i]);
}

/* Whether two blocks do the same with the same values from outside.  */
static bool
do_the_same (arena *memory, const ir_block *first, const ir_block *second)
{
  ir_map twins = { .arena = memory };
  ir_node *b = second->first;
  IR_FOR_EACH_NESTED (a, first)
    {
      if (!b || !edit_same_op (a, b) || a->results.count != b->results.count)
        return false;
      for (unsigned i = 0; i < a->operands.count; i++)
        if (ir_mapped (&twins, ir_operand (a, i)) != ir_operand (b, i))
          return false;
      ir_map_put (&twins, a, b);
      pair_up (&twins, &a->results, &b->results);
      if (a->blocks[0])
        pair_up (&twins, &a->blocks[0]->args, &b->blocks[0]->args);
      b = ir_next_nested (b, second);
    }
  return !b;
}

/* What an earlier inspector like this one has found, or null.  Sweeps over one
   mesh all have the same indices.  */
static interval *
found_earlier (const nest *n, const ir_node *inspector)
{
  VEC_FOR_EACH (earlier, n->inspectors)
    if (do_the_same (n->arena, (*earlier)->blocks[0], inspector->blocks[0]))
      return ir_map_get (&n->inspected, *earlier);
  return NULL;
}

bool
inspect (nest *n, ir_node *atom)
{
  node_set needed = { .arena = n->arena };
  add_slice (&needed, atom, n->version);
  if (!jit_enabled (n->job, DAVIT_STEP_INSPECT) || n->unguarded
      || ir_map_get (&n->inspected, atom) || !is_cheap (n, &needed)
      || !is_safe_to_run_early (n, &needed)
      || leads_to_itself (n, atom, &needed))
    return false;

  ir_builder b = ir_before (n->fn, n->version);
  ir_node *inspector = ir_if (&b, nest_requirements (n));
  ir_builder inside = ir_at_end (n->fn, inspector->blocks[0]);
  ir_map map = { .arena = n->arena };
  clone_slice (&inside, nest_body (n), &needed, &map);

  ir_node *copy = ir_mapped (&map, atom);
  n->inspects |= !skip_repeats (n->fn, copy, inspector);
  ir_node *joins = join_ranges (n, copy, inspector);
  ir_node *least = track (n->fn, copy, IR_SMIN, inspector);
  ir_node *most = track (n->fn, copy, IR_SMAX, inspector);
  opt_simplify (n->fn, inspector->blocks[0]);
  interval *found = found_earlier (n, inspector);
  if (found)
    {
      if (!ir_is_const (joins, 1))
        ir_remove (joins);
      ir_remove (inspector);
      ir_map_put (&n->inspected, atom, found);
      return true;
    }

  nest_require (n, joins, DAVIT_REASON_UNBOUNDED_ACCESS, atom->location);
  VEC_PUSH (n->arena, n->inspectors, inspector);
  ir_node *met_any = ir_binary (&b, IR_SLE, least, most);
  found = ARENA_NEW (n->arena, interval);
  *found = (interval){ found_bound (n, least, met_any),
                       found_bound (n, most, met_any) };
  ir_map_put (&n->inspected, inspector, found);
  ir_map_put (&n->inspected, atom, found);
  return true;
}
