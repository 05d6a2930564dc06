/* Splitting the borders of a loop from its interior.
   SPDX-License-Identifier: GPL-3.0-or-later

     for x in [0, w)                    for x in [0, 1): as it was
       a[max (x − 1, 0)]                for x in [1, w − 1): a[x − 1], a[x + 1]
       a[min (x + 1, w − 1)]            for x in [w − 1, w): as it was

   A clamp, an edge test or a wrap-around changes its outcome at one value of
   the counter.  If that is near an end of the loop, the outcome is constant
   over the rest, which then has neither gathers nor masks.  */

#include "map/cpu/borders.h"

#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/transform/partition.h"
#include "loop/transform/transform.h"
#include "map/cpu/operands.h"
#include "map/vector/lanes.h"
#include "scalar/opt.h"

enum
{
  /* A loop known to be shorter is mostly border.  */
  SHORTEST_LOOP = 24,
  WIDEST_CONSTANT_BORDER = 64
};

/* In the interior NODE is VALUE plus ADDEND times its second operand.  */
typedef struct outcome
{
  ir_node *node, *value;
  int addend;
} outcome;

typedef struct splitter
{
  nest *nest;
  ir_node *loop;
  bounder bounds;
  ir_node *start, *end;   /* Of the interior so far.  */
  const loop_part *parts; /* Null until there are borders.  */
  VEC (outcome) outcomes;
  node_set inner_bounds; /* What those of the loops inside are made from.  */
} splitter;

/* Whether P involves only counters from inside the loop, and invariants.  */
static bool
is_plain (const splitter *s, const poly *p)
{
  POLY_FOR_EACH (term, p)
  for (unsigned i = 0; i < term->degree; i++)
    {
      ir_node *atom = term->atoms[i], *counts = ir_counted_loop (atom);
      if (ir_is_inside (atom, s->loop)
              ? !counts
              : counts && ir_is_inside (atom, s->nest->version))
        return false;
    }
  return true;
}

/* Where P ≥ 0 starts to hold, if it RISES with the counter, or else stops:
   SCALE times the counter must be at least, or at most, AT.  */
typedef struct edge
{
  bool rises;
  int64_t scale;
  const poly *at;
  bool is_early; /* For some iteration of the inner loops, it is near zero.  */
} edge;

static bool
find_edge (splitter *s, const poly *p, const ir_block *block, edge *e)
{
  algebra *al = &s->nest->algebra;
  const poly *rest;
  int64_t step;
  if (!p || !is_plain (s, p)
      || !poly_is_constant (poly_factor (al, p, ir_counter (s->loop), &rest),
                            &step)
      || step == 0)
    return false;
  /* Only the inner loops bound the rest: the tests are about to go.  */
  const domain *known = NULL;
  for (const ir_node *up = block->owner; up != s->loop; up = ir_parent (up))
    if (up->op == IR_FOR)
      {
        if (poly_factor (al, trip_count (al, up), ir_counter (s->loop), NULL)
                ->count
            || poly_factor (al, poly_of (al, ir_lower (up)),
                            ir_counter (s->loop), NULL)
                   ->count)
          return false;
        known = domain_within (al, known, up);
      }
  const poly *least = lower_bound (&s->bounds, rest, known);
  *e = (edge){ step > 0, step > 0 ? step : -step,
               step > 0 ? poly_scale (al, least, -1) : least, false };
  const poly *most = upper_bound (&s->bounds, rest, known);
  e->is_early
      = step > 0 && most && poly_range (al, most).upper >= -SHORTEST_LOOP;
  return e->at;
}

/* Whether P has each of the terms that make END large.  */
static bool
grows_like (const poly *p, const poly *end)
{
  bool found = false;
  POLY_FOR_EACH (term, end)
  if (term->degree && term->coefficient > 0)
    {
      found = false;
      POLY_FOR_EACH (other, p)
      found |= other->coefficient > 0 && poly_term_compare (term, other) == 0;
      if (!found)
        break;
    }
  return found;
}

/* Whether E is where a loop over blocks or rows starts or ends, whose BOUND is
   a quotient.  */
static bool
is_in_dividend (algebra *al, edge e, ir_node *bound)
{
  if (bound->op != IR_UDIV)
    return false;
  return grows_like (e.at, poly_of (al, ir_operand (bound, 0)));
}

/* Whether E lies at the end of the loop that it cuts off.  An edge that
   mentions the loop's upper bound is taken to be near that.  */
static bool
is_at_border (splitter *s, const ir_node *node, edge e)
{
  algebra *al = &s->nest->algebra;
  const poly *end = poly_of (al, ir_operand (s->loop, !e.rises));
  int64_t gap;
  if (poly_is_constant (
          poly_subtract (al, e.at, poly_scale (al, end, e.scale)), &gap))
    return (e.rises ? gap : -gap) <= WIDEST_CONSTANT_BORDER * e.scale
           && (poly_range (al, trip_count (al, s->loop)).upper * e.scale
               > 3 * (ir_int)(e.rises ? gap : -gap));
  if (is_in_dividend (al, e, ir_operand (s->loop, e.rises)))
    return false;
  bool near_upper = grows_like (e.at, poly_of (al, ir_upper (s->loop)));
  if (e.rises)
    return !near_upper && e.is_early;
  /* The size of an input is seldom the loop's own bound.  What limits an inner
     loop is as likely to be the width of a window.  */
  return near_upper
         || (poly_range (al, e.at).lower > SHORTEST_LOOP
             && !set_has (&s->inner_bounds, node));
}

static void
narrow_interior (splitter *s, edge e)
{
  ir_builder *b = &s->bounds.b;
  ir_node *at = bound_value (&s->bounds, e.at);
  /* Rounds the start up and the last iteration down, whatever their signs.  */
  ir_node *scale = ir_i64 (b, e.scale);
  ir_node *quotient = ir_binary (b, IR_SDIV, at, scale),
          *rest = ir_binary (b, IR_SREM, at, scale);
  if (e.rises)
    s->start = ir_binary (
        b, IR_SMAX, s->start,
        ir_binary (b, IR_ADD, quotient,
                   ir_convert (b, IR_ZEXT, IR_I64,
                               ir_binary (b, IR_SLT, ir_i64 (b, 0), rest))));
  else
    s->end = ir_binary (
        b, IR_SMIN, s->end,
        ir_binary (b, IR_ADD, quotient,
                   ir_convert (b, IR_ZEXT, IR_I64,
                               ir_binary (b, IR_SLE, ir_i64 (b, 0), rest))));
}

/* Makes FIRST ≥ 0 and SECOND ≥ 0 hold in the interior, if they fail only at
   the borders.  */
static bool
hold_inside (splitter *s, const ir_node *node, const poly *first,
             const poly *second)
{
  edge edges[2];
  if (!find_edge (s, first, node->block, &edges[0])
      || !is_at_border (s, node, edges[0])
      || !find_edge (s, second, node->block, &edges[1])
      || !is_at_border (s, node, edges[1]))
    return false;
  narrow_interior (s, edges[0]);
  narrow_interior (s, edges[1]);
  return true;
}

/* Whether LOW + GAP ≤ HIGH can be made to hold in the interior.  Unsigned,
   LOW must not be negative either.  */
static bool
order_inside (splitter *s, const ir_node *node, ir_node *low, int gap,
              ir_node *high)
{
  algebra *al = &s->nest->algebra;
  const poly *room = poly_shift (
      al, poly_subtract (al, poly_of (al, high), poly_of (al, low)), -gap);
  bool is_unsigned = node->op == IR_ULT || node->op == IR_ULE
                     || node->op == IR_UMIN || node->op == IR_UMAX;
  bool needs_sign = is_unsigned && range_of (al->ranges, low).lower < 0;
  return hold_inside (s, node, room, needs_sign ? poly_of (al, low) : room);
}

static void
record (splitter *s, ir_node *node, ir_node *value, int addend)
{
  VEC_PUSH (s->nest->arena, s->outcomes, (outcome){ node, value, addend });
}

/* (x + w − 1) % w is x − 1, once x ≥ 1.  */
static void
examine_remainder (splitter *s, ir_node *node)
{
  algebra *al = &s->nest->algebra;
  const poly *by = poly_of (al, ir_operand (node, 1)),
             *p = poly_of (al, ir_operand (node, 0));
  if (poly_varies (by, s->loop) || poly_range (al, by).lower <= 0)
    return;
  for (int wraps = 0; wraps < 2; wraps++, p = poly_subtract (al, p, by))
    if (hold_inside (s, node, p,
                     poly_shift (al, poly_subtract (al, by, p), -1)))
      {
        record (s, node, ir_operand (node, 0), -wraps);
        return;
      }
}

/* A mirror at the edge, as in abs (x − 1).  */
static void
examine_magnitude (splitter *s, ir_node *node)
{
  ir_node *value = ir_operand (node, 0),
          *zero = ir_const (s->nest->fn, node->type, 0);
  if (order_inside (s, node, zero, 0, value))
    record (s, node, value, 0);
}

static void
examine (splitter *s, ir_node *node)
{
  if (node->op == IR_ABS)
    examine_magnitude (s, node);
  if (node->operands.count != 2 || !ir_is_int (ir_operand (node, 0)->type))
    return;
  ir_node *left = ir_operand (node, 0), *right = ir_operand (node, 1);
  ir_builder *b = &s->bounds.b;
  bool strict = node->op == IR_SLT || node->op == IR_ULT;
  switch (node->op)
    {
    case IR_SLT:
    case IR_SLE:
    case IR_ULT:
    case IR_ULE:
      if (order_inside (s, node, left, strict, right))
        record (s, node, ir_bool (b, true), 0);
      else if (order_inside (s, node, right, !strict, left))
        record (s, node, ir_bool (b, false), 0);
      break;
    case IR_EQ:
    case IR_NE:
      if (order_inside (s, node, left, 1, right)
          || order_inside (s, node, right, 1, left))
        record (s, node, ir_bool (b, node->op == IR_NE), 0);
      break;
    case IR_SMIN:
    case IR_UMIN:
    case IR_SMAX:
    case IR_UMAX:
      strict = node->op == IR_SMIN || node->op == IR_UMIN;
      if (order_inside (s, node, left, 0, right))
        record (s, node, strict ? left : right, 0);
      else if (order_inside (s, node, right, 0, left))
        record (s, node, strict ? right : left, 0);
      break;
    case IR_SREM:
    case IR_UREM:
      examine_remainder (s, node);
      break;
    default:
      break;
    }
}

/* Copies the loop before it is changed.  The borders are empty for now.  */
static void
add_borders (splitter *s)
{
  cut ends[]
      = { cut_within (ir_lower (s->loop)), cut_within (ir_upper (s->loop)) };
  s->parts = partition_loop (s->nest->fn, s->loop, 2, ends, 1);
  s->parts[0].loop->flags |= IR_RARE;
  s->parts[2].loop->flags |= IR_RARE;
  s->bounds.b = ir_before (s->nest->fn, s->parts[0].loop);
}

static bool
settle_outcomes (splitter *s)
{
  s->outcomes.count = 0;
  IR_FOR_EACH_NESTED (node, ir_body (s->loop))
    if (node->op == IR_FOR)
      add_slice (&s->inner_bounds, node, s->loop);
  IR_FOR_EACH_NESTED (node, ir_body (s->loop))
    examine (s, node);
  if (!s->outcomes.count)
    return false;
  if (!s->parts)
    add_borders (s);
  /* An outcome may be a value that an earlier one replaces.  */
  for (unsigned i = s->outcomes.count; i-- > 0;)
    {
      const outcome *o = &s->outcomes.items[i];
      ir_builder b = ir_before (s->nest->fn, o->node);
      ir_node *value = o->value;
      if (o->addend)
        {
          value = ir_binary (&b, IR_SUB, value, ir_operand (o->node, 1));
          value->flags = IR_NSW;
        }
      ir_replace (o->node, value);
    }
  opt_simplify (s->nest->fn, ir_body (s->loop));
  algebra_reset (&s->nest->algebra, s->nest->fn);
  return true;
}

static bool
split (nest *n, ir_node *loop)
{
  splitter s = { n,
                 loop,
                 bounder_for (&n->algebra, loop),
                 ir_lower (loop),
                 ir_upper (loop),
                 .inner_bounds.arena = n->arena };
  /* Settling one clamp brings the next one's operand into view.  */
  for (unsigned round = 0; round < 4 && settle_outcomes (&s);)
    round++;
  if (!s.parts)
    return false;
  if (normalise_windows_in (n, ir_body (loop)))
    opt_simplify (n->fn, ir_body (loop));

  ir_builder *b = &s.bounds.b;
  ir_node *start
      = ir_binary (b, IR_SMIN, s.start,
                   ir_binary (b, IR_SMAX, ir_upper (loop), ir_lower (loop)));
  ir_node *end = ir_select (b, s.bounds.valid,
                            ir_binary (b, IR_SMAX, s.end, start), start);
  move_cut (&s.parts[0], cut_within (start));
  move_cut (&s.parts[1], cut_within (end));
  return true;
}

/* Whether LOOP is the one that vectors would go along, and no loop around it
   could share out a border's cost by tiling.  */
static bool
is_candidate (nest *n, ir_node *loop)
{
  if (!is_independent (loop_dependences (n, loop))
      || carried_obstacle (n, loop).reason
      || poly_range (&n->algebra, trip_count (&n->algebra, loop)).upper
             < SHORTEST_LOOP)
    return false;
  /* A grid's first program would be left without threads and vectors.  */
  if (loop->flags & IR_INDEPENDENT && holds_storing_loop (n, loop))
    return false;
  lane_view view = view_as_lanes (n, loop);
  bool walks = false, gathers = false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->offset && ir_is_inside ((*a)->node, loop))
      {
        lane_layout layout = layout_of (&view, *a);
        walks |= layout == LAYOUT_CONTIGUOUS || layout == LAYOUT_INTERLEAVED
                 || layout == LAYOUT_REVERSED;
        gathers |= layout == LAYOUT_SCATTERED;
      }
  ir_node *outer = ir_parent (loop);
  return walks
         && (gathers || !ir_is_loop (outer) || !can_tile (&view, outer)
             || !shared_by_rows (&view, outer).count);
}

static bool
split_in (nest *n, const ir_block *block)
{
  ir_nodes loops = loops_in (n->arena, block);
  bool changed = false;
  VEC_FOR_EACH (loop, loops)
    if (is_candidate (n, *loop) && split (n, *loop))
      {
        nest_record (n, DAVIT_STEP_BORDERS, *loop, "borders split off");
        nest_refresh (n);
        changed = true;
      }
    else
      changed |= split_in (n, ir_body (*loop));
  return changed;
}

void
split_borders (nest *n)
{
  /* What was conditional may now be kept in a register.  */
  if (split_in (n, nest_body (n))
      && jit_enabled (n->job, DAVIT_STEP_SCALAR_REPLACE))
    replace_by_scalars (n);
}
