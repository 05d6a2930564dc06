/* Checking that a loop's iterations each keep to their own part of an array.
   SPDX-License-Identifier: GPL-3.0-or-later

     for r                            for r: ok &= start[r] >= top
       for k in [start[r], end[r])           top = max (top, end[r])
         v[k] = ...                   if ok: the loop, independent
                                      else:  the loop

   Parts that rise cannot meet.  That covers the rows of a sparse matrix,
   pieces that are cut from one block, and a scatter through a sorted list. The
   check reads only what finds the parts, and stops at the first that is out of
   order.  */

#include "analysis/slice.h"
#include "ir/make.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/guard/guards.h"
#include "scalar/opt.h"

enum
{
  /* More mean the corners of a mesh's cell, which its neighbours share.  */
  MAX_LOADS = 4,
  /* Nodes of a loop with none inside, for each load of its check.  */
  LEAST_WORK = 40
};

/* The bytes that an access reaches in one iteration.  */
typedef struct reach
{
  const array *array;
  ir_node *first, *end, *valid;
} reach;

typedef struct check
{
  nest *nest;
  ir_node *loop;
  VEC (reach) reaches;    /* Those of one array are neighbours.  */
  node_set slice, loaded; /* What those need; what depends on a load.  */
} check;

static bool
add_reach (check *c, const memory_access *a)
{
  algebra *al = &c->nest->algebra;
  ir_node *scope = a->node;
  for (ir_node *up = a->node; (up = ir_loop_around (up)) != c->loop;)
    scope = up;
  bounder bd = bounder_for (al, scope);
  interval bytes;
  if (!find_interval (&bd, a->offset, domain_of (al, a->node->block), &bytes)
      || !(bytes.upper = poly_shift (al, bytes.upper, a->bytes))
      || !poly_has_atom_in (bytes.lower, &c->loaded))
    return false;
  reach r = { .array = a->array, .first = bound_value (&bd, bytes.lower) };
  r.end = bound_value (&bd, bytes.upper);
  r.valid = ir_convert (&bd.b, IR_ZEXT, IR_I32, bd.valid);
  /* They count only where the access may run.  */
  r.first = ir_binary_imm (&bd.b, IR_ADD, r.first, 0);
  r.end = ir_binary_imm (&bd.b, IR_ADD, r.end, 0);
  add_slice (&c->slice, r.first, c->loop);
  add_slice (&c->slice, r.end, c->loop);
  add_slice (&c->slice, r.valid, c->loop);
  VEC_PUSH (c->nest->arena, c->reaches, r);
  return true;
}

/* Of parts that no load decides, isl has said all that there is to say.  */
static bool
find_reaches (check *c)
{
  nest *n = c->nest;
  IR_FOR_EACH_NESTED (node, ir_body (c->loop))
    if (node->op == IR_LOAD)
      set_add (&c->loaded, node);
  spread_taint (&c->loaded, ir_body (c->loop));
  VEC_FOR_EACH (arr, n->arrays)
    if ((*arr)->written && find_dependence (n, *arr, carried_by (c->loop)))
      VEC_FOR_EACH (a, (*arr)->accesses)
        if (ir_is_inside ((*a)->node, c->loop)
            && ((*arr)->kind != ARRAY_PLAIN || !add_reach (c, *a)))
          return false;
  return true;
}

static bool
is_worth_making (const check *c)
{
  nest *n = c->nest;
  unsigned loads = 0;
  for (unsigned i = 0; i < c->loop->results.count; i++)
    if (set_has (&c->slice, ir_carried (c->loop, i)))
      return false;
  IR_FOR_EACH_NESTED (node, ir_body (c->loop))
    if (!set_has (&c->slice, node))
      continue;
    else if (node->op == IR_LOAD
             && !is_written_within (n, nest_access (n, node), c->loop))
      loads++;
    else if (node->op != IR_IF && node->op != IR_ASSUME
             && !ir_can_speculate (node))
      return false;
  return loads <= MAX_LOADS
         && (loops_in (n->arena, ir_body (c->loop)).count
             || node_count (c->loop) >= LEAST_WORK * loads);
}

/* A bool, ahead of the loop, for whether the parts of each array rise.  */
static ir_node *
emit_check (const check *c)
{
  ir_function *fn = c->nest->fn;
  ir_builder b = ir_before (fn, c->loop);
  ir_node *loop = ir_for (&b, ir_lower (c->loop), ir_upper (c->loop), 1);
  b = ir_at_end (fn, ir_body (loop));
  ir_node *rise = ir_bool (&b, true), *scope = ir_if (&b, rise);
  ir_add_carried (fn, loop, rise);
  ir_map map = { .arena = fn->arena };
  ir_map_put (&map, ir_counter (c->loop), ir_counter (loop));
  ir_builder inside = ir_at_end (fn, scope->blocks[0]);
  clone_slice (&inside, ir_body (c->loop), &c->slice, &map);

  unsigned top = 0;
  VEC_FOR_EACH (r, c->reaches)
    {
      if (r == c->reaches.items || r->array != r[-1].array)
        top = ir_add_carried (fn, loop, ir_i64 (&b, INT64_MIN));
      ir_node *valid = track (fn, ir_mapped (&map, r->valid), IR_SMIN, scope);
      ir_node *first = track (fn, ir_mapped (&map, r->first), IR_SMIN, scope);
      ir_node *end = track (fn, ir_mapped (&map, r->end), IR_SMAX, scope);
      rise = both (&b, rise, ir_binary_imm (&b, IR_NE, valid, 0));
      rise = both (&b, rise,
                   ir_binary (&b, IR_SLE, ir_carried (loop, top), first));
      *ir_next (loop, top)
          = ir_binary (&b, IR_SMAX, *ir_next (loop, top), end);
    }
  *ir_next (loop, 0) = rise;
  set_go_on (loop, rise);
  return loop->results.items[0];
}

static bool
try_checking (nest *n, ir_node *loop)
{
  if (loop_dependences (n, loop)->obstacle.reason != DAVIT_REASON_DEPENDENCE
      || may_not_return (loop)
      || carried_obstacle (n, loop).reason == DAVIT_REASON_RECURRENCE)
    return false;
  check c = { n, loop, .slice.arena = n->arena, .loaded.arena = n->arena };
  if (!find_reaches (&c) || !is_worth_making (&c))
    return false;
  version_loop (n->fn, loop, emit_check (&c))->flags |= IR_INDEPENDENT;
  nest_record (n, DAVIT_STEP_RISING_PARTS, loop, "its parts checked");
  return true;
}

static void
check_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    if (try_checking (n, *loop))
      nest_refresh (n);
    else if (thread_obstacle (n, *loop).reason)
      check_in (n, ir_body (*loop));
}

void
check_rising_parts (nest *n)
{
  if (n->unguarded || n->failure)
    return;
  check_in (n, nest_body (n));
  opt_remove_dead (n->fn, nest_body (n));
  nest_refresh (n);
}
