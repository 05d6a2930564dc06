/* Turning the masks of a block into the bounds of its loops.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k in [0, 1024)                 end = min (1024, n − base)
       t[k] = base + k < n              for k in [0, end): t[k] = x[base + k]
                ? x[base + k] : 0  =>   for k in [end, 1024): t[k] = 0

   Often the second loop has nothing left to do.  Whole blocks then need no
   masks, and a contraction's loads become plain enough to pack.  */

#include "loop/transform/partition.h"
#include "loop/transform/transform.h"
#include "scalar/opt.h"

enum
{
  SHORTEST_BLOCK = 8,
  MAX_MASKS_IN_A_LOOP = 4
};

/* TEST has the value BEFORE while the counter is below EDGE, and the other
   from there on.  */
typedef struct mask
{
  ir_node *test;
  bool before;
  const poly *edge;
  ir_node *fits; /* A bool, ahead of the nest: EDGE does not overflow.  */
} mask;

static bool
is_signed_order (algebra *al, const ir_node *test)
{
  if (test->op == IR_SLT || test->op == IR_SLE)
    return ir_is_int (ir_operand (test, 0)->type);
  return (test->op == IR_ULT || test->op == IR_ULE)
         && ir_is_int (ir_operand (test, 0)->type)
         && range_of (al->ranges, ir_operand (test, 0)).lower >= 0
         && range_of (al->ranges, ir_operand (test, 1)).lower >= 0;
}

static ir_node *
emit_fits (nest *n, const ir_node *loop, const poly *edge)
{
  bounder bd = nest_bounder (n);
  interval all;
  if (range_within (poly_range (&n->algebra, edge), INT64_MIN, INT64_MAX))
    return ir_bool (&bd.b, true);
  if (!find_interval (&bd, edge, domain_of (&n->algebra, loop->block), &all))
    return NULL;
  bound_value (&bd, all.lower);
  bound_value (&bd, all.upper);
  return bd.valid;
}

static bool
match_mask (nest *n, const ir_node *loop, ir_node *test, mask *found)
{
  algebra *al = &n->algebra;
  if (!is_signed_order (al, test) || ir_bits (ir_operand (test, 0)->type) > 64)
    return false;
  /* The test holds where ROOM is not negative.  */
  const poly *room
      = poly_shift (al,
                    poly_subtract (al, poly_of (al, ir_operand (test, 1)),
                                   poly_of (al, ir_operand (test, 0))),
                    test->op == IR_SLT || test->op == IR_ULT ? -1 : 0);
  const poly *rest;
  int64_t step;
  if (!room
      || !poly_is_constant (poly_factor (al, room, ir_counter (loop), &rest),
                            &step)
      || (step != 1 && step != -1) || !rest || poly_varies (rest, loop))
    return false;
  *found = (mask){ test, step < 0,
                   .edge = step < 0 ? poly_shift (al, rest, 1)
                                    : poly_scale (al, rest, -1) };
  found->fits = found->edge ? emit_fits (n, loop, found->edge) : NULL;
  return found->fits && !ir_is_const (found->fits, 0);
}

/* Gives M's test the value OUTCOME in PART.  */
static void
settle (ir_function *fn, const loop_part *part, const mask *m, bool outcome)
{
  ir_builder b = ir_before (fn, part->loop);
  ir_replace (ir_mapped (&part->copies, m->test), ir_bool (&b, outcome));
  opt_simplify (fn, ir_body (part->loop));
}

/* Whether LOOP has nothing left to do past the edge of M.  */
static bool
is_idle_past (ir_function *fn, ir_node *loop, const mask *m)
{
  ir_builder b = ir_after (fn, loop);
  loop_part trial = { .copies.arena = fn->arena };
  trial.loop = ir_clone (&b, loop, &trial.copies);
  settle (fn, &trial, m, !m->before);
  bool is_idle = !(ir_nested_traits (trial.loop) & (IR_WRITES | IR_EFFECT));
  for (unsigned i = 0; i < trial.loop->results.count; i++)
    is_idle &= *ir_next (trial.loop, i) == ir_carried (trial.loop, i);
  ir_remove (trial.loop);
  return is_idle;
}

/* A loop that holds others is only cut short, never doubled.  */
static bool
split_at (nest *n, ir_node *loop, const mask *m)
{
  bool is_idle = is_idle_past (n->fn, loop, m);
  if (!is_idle && loops_in (n->arena, ir_body (loop)).count)
    return false;
  nest_require (n, m->fits, DAVIT_REASON_SUBSCRIPT, loop->location);
  ir_builder b = ir_before (n->fn, loop);
  ir_node *edge = poly_emit (&b, m->edge, NULL);
  if (!is_idle)
    edge = ir_binary (&b, IR_SMAX, edge, ir_lower (loop));
  cut at = cut_within (ir_binary (&b, IR_SMIN, edge, ir_upper (loop)));
  if (is_idle)
    loop->operands.items[1] = at.end;
  else
    settle (n->fn, &partition_loop (n->fn, loop, 1, &at, 0)[1], m, !m->before);
  settle (n->fn, &(loop_part){ .loop = loop }, m, m->before);
  return true;
}

static bool
split_at_a_mask (nest *n, ir_node *loop)
{
  algebra_reset (&n->algebra, n->fn);
  mask found;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (match_mask (n, loop, node, &found) && split_at (n, loop, &found))
      return true;
  return false;
}

/* Blocks are what the loops inside an `independent' one work on.  */
static void
split_in (nest *n, const ir_block *block, bool in_program)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      bool is_block = in_program || (*loop)->flags & IR_INDEPENDENT;
      if (is_block && is_counted (*loop)
          && most_trips (n, *loop) >= SHORTEST_BLOCK)
        for (int i = 0; i < MAX_MASKS_IN_A_LOOP && split_at_a_mask (n, *loop);
             i++)
          nest_record (n, DAVIT_STEP_MASKS, *loop, NULL);
      split_in (n, ir_body (*loop), is_block);
    }
}

void
bound_by_masks (nest *n)
{
  split_in (n, nest_body (n), n->in_parallel);
  if (nest_has_record (n, DAVIT_STEP_MASKS))
    opt_hoist_invariants (n->fn, nest_body (n));
}
