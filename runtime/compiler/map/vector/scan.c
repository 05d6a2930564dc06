/* Recurrences that the lanes of a vector can work out together.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                         v = a[i .. i+3]
       s += a[i]                   v += <0, v0, v1, v2>
       out[i] = s                  v += <0, 0, v0, v1>
                                   out[i .. i+3] = s + v

   An iteration maps the carried value to the next by a function of a simple
   form, and two such functions make another.  So the lanes compose theirs in
   a few doubling steps.  That covers running sums, counts that start afresh,
   and the row of a table of edit distances, min (x + 1, own).  */

#include "map/vector/scan.h"

#include "analysis/fold.h"
#include "loop/analysis/recurrence.h"
#include "loop/analysis/reduction.h"

/* VALUE + AMOUNT, for the minimum or maximum OP.  A value that has lost a
   contest may overflow where the source's did not, so it stops at the end of
   the type, and loses again.  */
static ir_node *
advance (ir_builder *b, ir_op op, ir_node *value, ir_node *amount)
{
  ir_node *towards_end = op == IR_UMIN ? amount
                         : op == IR_SMIN
                             ? ir_binary_imm (b, IR_SMAX, amount, 0)
                             : ir_binary_imm (b, IR_SMIN, amount, 0);
  ir_node *limit = ir_binary (
      b, IR_SUB, neutral_value (b->fn, op, value->type), towards_end);
  return ir_binary (b, IR_ADD, ir_binary (b, op, value, limit), amount);
}

/* Finding them.  */

/* The op that joins R with other values: a minimum or maximum if it has one,
   else the last.  Where there is none, `or' serves.  */
static ir_op
find_op (const recurrence *r)
{
  ir_op op = IR_OR;
  VEC_FOR_EACH (link, r->links)
    if ((*link)->kind == LINK_OP && !ir_is_extreme (op))
      op = joining_op (*link);
  return op;
}

/* Whether the addition LINK can be the step of S.  */
static bool
take_step (const ir_node *loop, scan *s, const chain_link *link)
{
  ir_node *amount = link->inputs[!link->side];
  bool subtracts = link->value->op == IR_SUB;
  if (ir_is_inside (amount, loop)
      || (s->step && (s->step != amount || s->subtracts != subtracts)))
    return false;
  s->step = amount;
  s->subtracts = subtracts;
  s->may_wrap |= s->op == IR_UMIN || !(link->value->flags & IR_NSW);
  return s->op != IR_UMAX;
}

/* Whether R has the form of S, with the step on every way through it, once,
   or on none.  */
static bool
has_form (const ir_node *loop, const recurrence *r, scan *s)
{
  bool *stepped = ARENA_ARRAY (r->fn->arena, bool, r->links.count);
  for (unsigned i = 0; i < r->links.count; i++)
    {
      const chain_link *link = r->links.items[i];
      if (link->kind == LINK_START)
        continue;
      ir_op op = joining_op (link);
      bool steps = op == IR_ADD && ir_is_extreme (s->op);
      if (steps ? !take_step (loop, s, link)
                : op != s->op && link->kind != LINK_CHOICE)
        return false;
      bool first = stepped[link->earlier[link->side == 1]->number];
      bool second = stepped[link->earlier[link->side != 0]->number];
      if (first != second || (first && steps))
        return false;
      stepped[i] = first || steps;
    }
  return true;
}

/* A minimum that never restarts grows by at most its step, so one test ahead
   of the loop shows that it does not wrap.  */
static bool
can_rule_out_wrapping (const scan *s)
{
  return (s->op == IR_SMIN || s->op == IR_UMIN) && !s->restarts
         && !s->subtracts && s->step->op == IR_CONST && s->step->imm > 0;
}

/* Whether LINK is a multiple of the start, plus what does not depend on that,
   as far as the low bits in MASK go.  Adds the multiple to FACTORS, which has
   those of the links before it.  */
static bool
is_linear (const chain_link *link, ir_int mask, uint64_t *factors)
{
  uint64_t *factor = &factors[link->number];
  *factor = 1;
  const ir_node *by = link->inputs[1];
  if (link->kind != LINK_OP || !by)
    return link->kind == LINK_START;
  ir_op op = link->value->op;
  uint64_t right = link->earlier[1] ? factors[link->earlier[1]->number] : 0;
  *factor = link->earlier[0] ? factors[link->earlier[0]->number] : 0;
  if (op == IR_ADD || op == IR_SUB)
    *factor += op == IR_ADD ? right : -right;
  else if (by->op == IR_CONST && op == IR_MUL)
    *factor *= (uint64_t)by->imm;
  else if (by->op == IR_CONST && op == IR_SHL && by->imm >= 0
           && by->imm < ir_bits (by->type))
    *factor <<= by->imm;
  else
    return by->op == IR_CONST && op == IR_AND && !(mask & ~by->imm);
  return true;
}

/* For hashes, and congruential generators of random numbers.  */
static bool
match_linear (const recurrence *r, scan *s)
{
  const ir_node *next = *r->next;
  *s = (scan){ s->index, IR_ADD, .mask = -1 };
  if (next->op == IR_AND && ir_operand (next, 1)->op == IR_CONST)
    s->mask = ir_operand (next, 1)->imm;
  if (ir_bits (next->type) > 64 || s->mask & (s->mask + 1))
    return false;
  uint64_t *factors = ARENA_ARRAY (r->fn->arena, uint64_t, r->links.count);
  VEC_FOR_EACH (link, r->links)
    if (!is_linear (*link, s->mask, factors))
      return false;
  s->factor = factors[last_link (r)->number];
  return s->factor;
}

static bool
match_scan (const ir_node *loop, const recurrence *r, scan *s)
{
  if (!last_link (r))
    return r->start->type != IR_BOOL;
  if (!ir_is_int (r->start->type))
    return false;
  s->op = find_op (r);
  s->restarts = r->restarts;
  bool has_simple_form
      = (ir_is_extreme (s->op) || s->op == IR_ADD || s->op == IR_AND
         || s->op == IR_OR || s->op == IR_XOR)
        && has_form (loop, r, s)
        && (!s->may_wrap || can_rule_out_wrapping (s));
  return has_simple_form || match_linear (r, s);
}

/* What an iteration of LOOP computes on its way to VALUE.  */
static node_set
slice_of (nest *n, const ir_node *loop, ir_node *value)
{
  node_set slice = { .arena = n->arena };
  VEC_FOR_EACH (arg, ir_body (loop)->args)
    set_add (&slice, *arg);
  add_slice (&slice, value, loop);
  return slice;
}

/* Whether SLICE can run at the top of LOOP's body.  */
static bool
can_run_first (const nest *n, const ir_node *loop, const node_set *slice)
{
  VEC_FOR_EACH (load, n->accesses)
    if (set_has (slice, (*load)->node))
      for (memory_access **a = n->accesses.items; a <= load; a++)
        if ((*a)->writes && ir_is_inside ((*a)->node, loop)
            && may_share_memory (n, *a, *load))
          return false;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_LOCAL || node->flags & IR_FATAL || ir_is_loop (node))
      return false;
  return true;
}

/* Whether R, which has SLICE, takes in nothing that varies.  */
static bool
is_steady (const ir_node *loop, const recurrence *r, const node_set *slice)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (slice, node))
      VEC_FOR_EACH (operand, node->operands)
        if (ir_is_inside (*operand, loop) && !in_chain (r, *operand))
          return false;
  return true;
}

/* One of the values that are WAITING which depends on no other; or -1.  */
static int
find_ready (const ir_node *loop, const recurrence *all, const bool *waiting)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    {
      bool is_ready = waiting[i];
      for (unsigned other = 0; other < loop->results.count; other++)
        is_ready &= other == i || !waiting[other]
                    || !in_chain (&all[other], *all[i].next);
      if (is_ready)
        return (int)i;
    }
  return -1;
}

scan_list
find_scans (nest *n, const ir_node *loop)
{
  scan_list scans = { 0 }, none = { 0 };
  if (!is_counted (loop) || !jit_enabled (n->job, DAVIT_STEP_SCANS))
    return none;
  carry_list carried = classify_carried (n->fn, loop);
  recurrence *all = ARENA_ARRAY (n->arena, recurrence, carried.count);
  bool *waiting = ARENA_ARRAY (n->arena, bool, carried.count);
  unsigned count = 0;
  for (unsigned i = 0; i < carried.count; i++)
    {
      all[i] = trace_carried (n->fn, loop, i);
      count += waiting[i] = carry_obstacle (&carried.items[i]);
    }
  for (int i; (i = find_ready (loop, all, waiting)) >= 0;)
    {
      scan s = { (unsigned)i, .op = IR_UNDEF };
      node_set slice = slice_of (n, loop, *ir_next (loop, s.index));
      if (!match_scan (loop, &all[i], &s) || !can_run_first (n, loop, &slice))
        return none;
      s.is_steady = is_steady (loop, &all[i], &slice);
      VEC_PUSH (n->arena, scans, s);
      waiting[i] = false;
    }
  return scans.count == count ? scans : none;
}

double
scan_cycles (const nest *n, const ir_node *loop, const scan_list *scans,
             unsigned lanes)
{
  const double across_lanes = 5;
  double work = 0;
  VEC_FOR_EACH (s, *scans)
    {
      double ops = 1.5, bytes = (double)lanes
                                * ir_bytes (ir_carried (loop, s->index)->type);
      for (unsigned span = 1; s->op != IR_UNDEF && span < lanes; span *= 2)
        ops += s->is_steady ? 0
                            : 1.2 + (s->step || s->factor) + 1.5 * s->restarts;
      double registers = bytes / n->job->target.vector_bytes;
      work += ops * (registers > 1 ? registers : 1);
    }
  return scans->count && work < across_lanes ? across_lanes : work;
}

/* Preparing the scalar loop.  */

static ir_node *
emit_step (ir_builder *b, const scan *s)
{
  return s->subtracts ? ir_binary (b, IR_SUB,
                                   ir_const (b->fn, s->step->type, 0), s->step)
                      : s->step;
}

/* A state of the chain, as a function of the carried value.  */
typedef struct transfer
{
  ir_node *keeps, *own;
} transfer;

/* What LINK of the scan DATA would be if the carried value were neutral.  */
static ir_node *
emit_own (ir_builder *b, const chain_link *link, ir_node *const inputs[2],
          const void *data)
{
  const scan *s = data;
  if (!ir_is_extreme (s->op) || link->value->op == s->op)
    return ir_binary (b, link->value->op, inputs[0], inputs[1]);
  ir_node *own = inputs[link->side];
  return own == neutral_value (b->fn, s->op, own->type)
             ? own
             : advance (b, s->op, own, emit_step (b, s));
}

static transfer
emit_transfer (ir_function *fn, const ir_node *loop, const scan *s)
{
  recurrence r = trace_carried (fn, loop, s->index);
  ir_node *keeps
      = emit_shadow (&r, (shadow){ ir_const (fn, IR_BOOL, 1),
                                   .outside = ir_const (fn, IR_BOOL, 0) });
  ir_node *neutral
      = last_link (&r) ? neutral_value (fn, s->op, r.start->type) : NULL;
  return (transfer){ keeps, emit_shadow (
                                &r, (shadow){ neutral, NULL, emit_own, s }) };
}

/* A bool for: a vector's worth of steps fits the type, and so do all of them
   if they might wrap.  */
static ir_node *
emit_steps_fit (ir_builder *b, const ir_node *loop, const scan *s)
{
  ir_type type = s->step->type;
  ir_int most = largest_signed (type) / MAX_SCAN_LANES;
  ir_node *fits = ir_binary_imm (
      b, IR_ULE, ir_binary_imm (b, IR_ADD, s->step, most), 2 * most);
  if (!s->may_wrap)
    return fits;
  ir_node *room = ir_binary (b, IR_SUB, neutral_value (b->fn, s->op, type),
                             *ir_initial (loop, s->index));
  room = ir_resize (b, IR_ZEXT, IR_I64, ir_binary (b, IR_UDIV, room, s->step));
  return both (b, fits,
               ir_binary (b, IR_ULE, emit_trip_count (b, loop), room));
}

ir_node *
prepare_scans (nest *n, ir_node *loop, scan_list *scans)
{
  ir_builder ahead = ir_before (n->fn, loop);
  ir_node *allowed = ir_bool (&ahead, true);
  const ir_node *last = NULL;
  VEC_FOR_EACH (s, *scans)
    {
      transfer t = emit_transfer (n->fn, loop, s);
      node_set slice = slice_of (n, loop, t.own);
      add_slice (&slice, t.keeps, loop);
      ir_node *rest = last ? last->next : ir_body (loop)->first;
      ir_map map = { .arena = n->arena };
      ir_builder top = ir_before (n->fn, rest);
      clone_slice (&top, ir_body (loop), &slice, &map);
      s->keeps = ir_mapped (&map, t.keeps);
      s->own = ir_mapped (&map, t.own);
      s->last = last = rest->prev;
      if (s->step)
        allowed = both (&ahead, allowed, emit_steps_fit (&ahead, loop, s));
    }
  return allowed;
}

/* In vectors.  */

/* VALUES moved up by SPAN lanes, with those of FILLING below.  */
static ir_node *
shift_up (widener *w, ir_node *values, unsigned span, ir_node *filling)
{
  int *picks = ARENA_ARRAY (w->b.fn->arena, int, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)(w->lanes + lane - span);
  return ir_shuffle (&w->b, w->lanes, picks, 2,
                     (ir_node *[]){ filling, values });
}

static ir_node *
spread_last (widener *w, ir_node *values)
{
  int *picks = ARENA_ARRAY (w->b.fn->arena, int, w->lanes);
  for (unsigned lane = 0; lane < w->lanes; lane++)
    picks[lane] = (int)w->lanes - 1;
  return ir_shuffle (&w->b, w->lanes, picks, 1, &values);
}

/* Applies the functions T to EARLIER.  Here KEEPS has all bits or none.  */
static ir_node *
apply_transfer (ir_builder *b, const scan *s, transfer t, ir_node *earlier)
{
  if (!s->restarts)
    return ir_binary (b, s->op, earlier, t.own);
  if (neutral_value (b->fn, s->op, earlier->type)->imm == 0)
    return ir_binary (b, s->op, ir_binary (b, IR_AND, earlier, t.keeps),
                      t.own);
  return ir_select (b, ir_binary_imm (b, IR_SLT, t.keeps, 0),
                    ir_binary (b, s->op, earlier, t.own), t.own);
}

/* What each lane passes on.  */
static ir_node *
compose_lanes (widener *w, const scan *s, ir_node *x)
{
  ir_builder *b = &w->b;
  ir_type type = x->type;
  transfer t = { ir_convert (b, IR_SEXT, type, widened (w, s->keeps)),
                 widened (w, s->own) };
  ir_node *step = s->step ? ir_splat (b, emit_step (b, s), w->lanes) : NULL;
  for (unsigned span = 1; span < w->lanes; span *= 2)
    {
      ir_node *earlier = step ? advance (b, s->op, t.own,
                                         ir_binary_imm (b, IR_MUL, step, span))
                              : t.own;
      t.own = apply_transfer (
          b, s, t,
          shift_up (w, earlier, span, neutral_value (b->fn, s->op, type)));
      t.keeps = ir_binary (
          b, IR_AND, t.keeps,
          shift_up (w, t.keeps, span, ir_const (b->fn, type, -1)));
    }
  if (step)
    {
      ir_node *counts = ir_binary_imm (
          b, IR_ADD, ramp (b, ir_element (type), w->lanes, 1), 1);
      x = advance (b, s->op, x, ir_binary (b, IR_MUL, step, counts));
    }
  return apply_transfer (b, s, t, x);
}

static ir_node *
compose_linear (widener *w, const scan *s, ir_node *x)
{
  ir_builder *b = &w->b;
  ir_node *own = widened (w, s->own),
          *powers = ir_emit (b, IR_BUILD, x->type, 0, NULL);
  uint64_t power = 1;
  for (unsigned span = 1; span <= w->lanes; span++)
    {
      power *= (uint64_t)s->factor;
      ir_add_operand (b->fn, powers,
                      ir_const (b->fn, ir_element (x->type), power));
      if (span < w->lanes && int_is_power_of_two (span))
        own = ir_binary (b, IR_ADD, own,
                         shift_up (w, ir_binary_imm (b, IR_MUL, own, power),
                                   span, ir_const (b->fn, x->type, 0)));
    }
  return ir_binary_imm (
      b, IR_AND, ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, x, powers), own),
      s->mask);
}

ir_node *
widen_scan (widener *w, const scan *s, ir_node *x)
{
  ir_node *passed = s->op == IR_UNDEF ? widened (w, s->own)
                    : s->factor       ? compose_linear (w, s, x)
                                      : compose_lanes (w, s, x);
  define (w, ir_carried (w->view->loop, s->index), shift_up (w, passed, 1, x));
  return spread_last (w, passed);
}
