/* Skipping, with vectors, the iterations of a serial loop that do nothing.
   SPDX-License-Identifier: GPL-3.0-or-later

       for i in [0, n)                for each block of 32
         if (x[i] > limit)              busy = x[i .. i+31] > limit
           out[k++] = x[i]              for each lane i of busy: the body

   This takes searches and filters.  The test need only be true for every
   iteration that does something, so it leaves out the conditions that depend
   on earlier ones; the body runs as it was written, and has them all.

   A loop with an early exit may never load what lies beyond that.  Its blocks
   end with the page that their first iteration reads, and so cannot fault.  */

#include "map/vector/skip-scan.h"

#include <stdlib.h>

#include "analysis/premise.h"
#include "loop/analysis/dependence.h"
#include "map/vector/cost.h"
#include "map/vector/widen.h"
#include "scalar/opt.h"

enum
{
  MAX_NODES = 150, /* The body is copied three times.  */
  PAGE_BYTES = 4096,
  LONGEST_STRIDE = 32,
  /* Many searches end at once, so these come first, one by one.  */
  FIRST_ITERATIONS = 16,
  /* After a block with so many busy lanes, so many iterations go untested.  */
  CROWDED = 28,
  UNTESTED_ITERATIONS = 512
};

/* The share of a filter's iterations that are taken to be busy.  */
static const double busy_share = 0.2;

typedef struct sieve
{
  nest *nest;
  ir_node *loop;
  bool exits;
  node_set late; /* What cannot be computed ahead of its iteration.  */
  ir_builder b;  /* At the end of the body.  */
} sieve;

/* The test.  */

static bool
can_load_ahead (const sieve *s, const memory_access *load)
{
  nest *n = s->nest;
  int64_t stride;
  if (s->exits
      && (ir_parent (load->node) != s->loop
          || !poly_is_constant (stride_in (n, load, s->loop), &stride)
          || llabs (stride) > LONGEST_STRIDE))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, s->loop)
        && may_depend (n, *a, load, carried_by (s->loop)))
      return false;
  return true;
}

static sieve
sieve_for (nest *n, ir_node *loop)
{
  sieve s = { n, loop, !is_counted (loop), .late.arena = n->arena,
              .b = ir_at_end (n->fn, ir_body (loop)) };
  for (unsigned i = 0; i < loop->results.count; i++)
    set_add (&s.late, ir_carried (loop, i));
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (node->op == IR_LOAD
            ? !can_load_ahead (&s, nest_access (n, node))
            : node->op != IR_IF && node->op != IR_YIELD
                  && !ir_can_speculate (node)
                  && (s.exits || !(ir_traits (node) & IR_PURE)))
      set_add (&s.late, node);
  spread_taint (&s.late, ir_body (loop));
  return s;
}

static ir_node *
either (ir_builder *b, ir_node *first, ir_node *second)
{
  if (first->op == IR_CONST || second->op == IR_CONST)
    return ir_is_const (first, 0) || ir_is_const (second, 1) ? second : first;
  if (negated_test (first) == second || negated_test (second) == first)
    return ir_bool (b, true);
  return ir_binary (b, IR_OR, first, second);
}

/* Whether VALUE stands directly in the body, or outside.  */
static bool
is_in_view (const sieve *s, const ir_node *value)
{
  return !ir_is_inside (value, s->loop) || ir_parent (value) == s->loop;
}

/* A bool that can be had ahead of time, and is true if TEST has TRUTH.  */
static ir_node *
may_be (sieve *s, ir_node *test, bool truth)
{
  if (test->op == IR_CONST || !is_in_view (s, test))
    return ir_bool (&s->b, !ir_is_const (test, !truth));
  if (!set_has (&s->late, test))
    return truth ? test : ir_not (&s->b, test);
  if (negated_test (test))
    return may_be (s, negated_test (test), !truth);
  if (test->op != IR_AND && test->op != IR_OR)
    return ir_bool (&s->b, true);
  ir_node *first = may_be (s, ir_operand (test, 0), truth);
  ir_node *second = may_be (s, ir_operand (test, 1), truth);
  return (test->op == IR_AND) == truth ? both (&s->b, first, second)
                                       : either (&s->b, first, second);
}

/* Likewise for TEST ? FIRST : SECOND.  */
static ir_node *
may_choose (sieve *s, ir_node *test, ir_node *first, ir_node *second)
{
  if (first == second)
    return first;
  first = both (&s->b, may_be (s, test, true), first);
  return either (&s->b, first, both (&s->b, may_be (s, test, false), second));
}

/* Likewise for VALUE being other than START.  */
static ir_node *
may_differ (sieve *s, ir_node *value, const ir_node *start)
{
  choice pick;
  if (value == start || !is_in_view (s, value)
      || !ir_is_inside (value, s->loop) || !match_choice (value, &pick))
    return ir_bool (&s->b, value != start);
  ir_node *first = may_differ (s, pick.values[0], start);
  return may_choose (s, pick.test, first,
                     may_differ (s, pick.values[1], start));
}

static bool
has_effect (const ir_block *block)
{
  IR_FOR_EACH_NODE (node, block)
    if (node->op != IR_YIELD
        && ir_nested_traits (node) & (IR_WRITES | IR_EFFECT))
      return true;
  return false;
}

static bool
is_read (const ir_node *loop, const ir_node *carried)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    VEC_FOR_EACH (operand, node->operands)
      if (*operand == carried)
        return true;
  return false;
}

/* A value that is never read matters only in the last iteration, which always
   runs.  */
static ir_node *
emit_busy (sieve *s)
{
  const ir_node *loop = s->loop, *last = ir_body (loop)->last->prev;
  ir_node *busy = may_be (s, ir_go_on (loop), false);
  for (unsigned i = 0; i < loop->results.count; i++)
    if (is_read (loop, ir_carried (loop, i)))
      busy = either (&s->b, busy,
                     may_differ (s, *ir_next (loop, i), ir_carried (loop, i)));
  for (const ir_node *node = last; node; node = node->prev)
    if (node->op == IR_IF)
      busy = either (
          &s->b, busy,
          may_choose (s, ir_operand (node, 0),
                      ir_bool (&s->b, has_effect (node->blocks[0])),
                      ir_bool (&s->b, has_effect (node->blocks[1]))));
    else if (ir_traits (node) & (IR_WRITES | IR_EFFECT))
      return ir_bool (&s->b, true);
  return busy;
}

/* Adds, ahead of the loop, a copy that only computes the test, which is what
   it carries.  Returns null if the test would tell nothing.  */
static ir_node *
emit_tester (nest *n, ir_node *loop)
{
  sieve s = sieve_for (n, loop);
  ir_node *busy = emit_busy (&s);
  if (busy->op == IR_CONST || !ir_is_inside (busy, loop))
    return NULL;
  node_set needed = { .arena = n->arena };
  add_slice (&needed, busy, loop);
  ir_builder b = ir_before (n->fn, loop);
  ir_node *tester = ir_for (&b, ir_lower (loop), ir_upper (loop), 1);
  ir_map map = { .arena = n->arena };
  ir_map_put (&map, ir_counter (loop), ir_counter (tester));
  b = ir_at_end (n->fn, ir_body (tester));
  clone_slice (&b, ir_body (loop), &needed, &map);
  ir_add_carried (n->fn, tester, ir_bool (&b, false));
  *ir_next (tester, 0) = ir_mapped (&map, busy);
  nest_refresh (n);
  return tester;
}

double
skip_scan_cycles (nest *n, ir_node *loop, double scalar_iteration)
{
  if (loop->op != IR_FOR || loop->imm != 1 || node_count (loop) > MAX_NODES
      || loops_in (n->arena, ir_body (loop)).count
      || ir_nested_traits (loop) & IR_EFFECT)
    return -1;
  VEC_FOR_EACH (a, n->accesses)
    if (!(*a)->offset && ir_is_inside ((*a)->node, loop))
      return -1;
  ir_node *tester = emit_tester (n, loop);
  if (!tester)
    return -1;
  lane_view view = view_as_lanes (n, tester);
  double cycles = -1;
  if (varies (&view, *ir_next (tester, 0)) && can_vectorise (&view))
    cycles = vector_iteration_cycles (
                 &view, (vector_shape){ SKIP_SCAN_LANES, false, 1, NULL })
                 / SKIP_SCAN_LANES
             + (is_counted (loop) ? busy_share * scalar_iteration : 0);
  ir_remove (tester);
  nest_refresh (n);
  return cycles;
}

/* The blocks.  */

/* How many iterations from FIRST on, up to COUNT, stay within the pages that
   the first one reads.  */
static ir_node *
limit_to_pages (nest *n, ir_builder *b, const ir_node *tester, ir_node *first,
                ir_node *count)
{
  ir_map at_first = { .arena = n->arena };
  ir_map_put (&at_first, ir_counter (tester), first);
  IR_FOR_EACH_NODE (node, ir_body (tester))
    {
      const memory_access *a = nest_access (n, node);
      int64_t stride = a ? poly_constant_term (stride_in (n, a, tester)) : 0;
      if (!stride)
        continue;
      node_set needed = { .arena = n->arena };
      add_slice (&needed, ir_operand (node, 0), tester);
      clone_slice (b, ir_body (tester), &needed, &at_first);
      ir_node *address = ir_convert (
          b, IR_BITCAST, IR_I64, ir_mapped (&at_first, ir_operand (node, 0)));
      if (stride > 0)
        address
            = ir_binary (b, IR_SUB, ir_i64 (b, -(int64_t)a->bytes), address);
      ir_node *room = ir_binary_imm (
          b, IR_UDIV, ir_binary_imm (b, IR_AND, address, PAGE_BYTES - 1),
          llabs (stride));
      count
          = ir_binary (b, IR_UMIN, count, ir_binary_imm (b, IR_ADD, room, 1));
    }
  return count;
}

/* An i32 with a bit for each busy iteration of the block from FIRST on.  */
static ir_node *
emit_busy_bits (nest *n, ir_builder *b, ir_node *tester, ir_node *first)
{
  lane_view view = view_as_lanes (n, tester);
  widener w = widener_for (&view, *b, SKIP_SCAN_LANES, first);
  widen_block (&w, ir_body (tester));
  ir_node *busy = widened (&w, *ir_next (tester, 0));
  ir_node *if_any = ir_if (b, IR_EMIT (b, IR_ANY, IR_BOOL, busy));
  ir_builder in = ir_at_end (n->fn, if_any->blocks[0]);
  ir_node *bits
      = ir_binary (&in, IR_SHL, ir_convert (&in, IR_ZEXT, IR_I32, busy),
                   ramp (&in, IR_I32, SKIP_SCAN_LANES, 1));
  for (unsigned half = SKIP_SCAN_LANES / 2; half; half /= 2)
    bits = ir_binary (&in, IR_OR, ir_extract (&in, bits, 0, half),
                      ir_extract (&in, bits, half, half));
  return ir_merge (n->fn, if_any, bits, ir_const (n->fn, IR_I32, 0));
}

/* A state is what the loop carries, the last of which is its `go_on'.  */

static ir_nodes
run_in_order (ir_builder *b, const ir_node *loop, ir_node *first, ir_node *end,
              ir_node *const *state)
{
  ir_node *copy = clone_between (b, loop, first, end);
  for (unsigned i = 0; i < loop->results.count; i++)
    *ir_initial (copy, i) = state[i];
  return copy->results;
}

/* Gives BRANCH the results TAKEN from its first arm, or else OTHER.  */
static ir_nodes
merge_states (ir_function *fn, ir_node *branch, ir_nodes taken,
              ir_node *const *other)
{
  for (unsigned i = 0; i < taken.count; i++)
    ir_merge (fn, branch, taken.items[i], other[i]);
  return (ir_nodes){ branch->results.items, taken.count, taken.count };
}

/* Opens a `while' that carries a state and then EXTRA, if TEST is true.  Moves
   B into it.  */
static ir_node *
open_while (ir_builder *b, ir_node *test, ir_nodes state, ir_node *extra)
{
  ir_node *branch = ir_if (b, test);
  *b = ir_at_end (b->fn, branch->blocks[0]);
  ir_node *loop = ir_while (b);
  VEC_FOR_EACH (value, state)
    ir_add_carried (b->fn, loop, *value);
  ir_add_carried (b->fn, loop, extra);
  *b = ir_at_end (b->fn, ir_body (loop));
  return loop;
}

/* It goes on while NEXT says so and MORE is true.  Returns the state after the
   branch around it.  */
static ir_nodes
close_while (ir_builder *b, ir_node *loop, ir_nodes next, ir_node *extra,
             ir_node *more)
{
  for (unsigned i = 0; i < next.count; i++)
    *ir_next (loop, i) = next.items[i];
  *ir_next (loop, next.count) = extra;
  ir_body (loop)->last->operands.items[0]
      = both (b, next.items[next.count - 1], more);
  next.items = loop->results.items;
  return merge_states (b->fn, ir_parent (loop), next, loop->operands.items);
}

static ir_nodes
run_busy_lanes (nest *n, ir_builder b, const ir_node *loop, ir_node *first,
                ir_node *bits, ir_nodes state)
{
  ir_node *each
      = open_while (&b, ir_binary_imm (&b, IR_NE, bits, 0), state, bits);
  ir_node *left = ir_carried (each, state.count);
  ir_node *lane
      = ir_unary (&b, IR_CTZ, ir_convert (&b, IR_ZEXT, IR_I64, left));
  ir_map map = { .arena = n->arena };
  ir_map_put (&map, ir_counter (loop), ir_binary (&b, IR_ADD, first, lane));
  for (unsigned i = 0; i < state.count; i++)
    ir_map_put (&map, ir_carried (loop, i), ir_carried (each, i));
  ir_clone_contents (&b, ir_body (loop), &map);
  ir_nodes next = { 0 };
  for (unsigned i = 0; i < state.count; i++)
    VEC_PUSH (n->arena, next, ir_mapped (&map, *ir_next (loop, i)));
  left = ir_binary (&b, IR_AND, left, ir_binary_imm (&b, IR_SUB, left, 1));
  return close_while (&b, each, next, left,
                      ir_binary_imm (&b, IR_NE, left, 0));
}

/* A block that is short, or the last, or crowded, runs as it always did.  */
static ir_nodes
run_blocks (nest *n, ir_builder b, const ir_node *loop, ir_node *tester,
            ir_node *start, ir_nodes state)
{
  ir_node *upper = ir_upper (loop);
  ir_node *blocks = open_while (&b,
                                both (&b, state.items[state.count - 1],
                                      ir_binary (&b, IR_SLT, start, upper)),
                                state, start);
  state.items = ir_body (blocks)->args.items;
  ir_node *first = ir_carried (blocks, state.count),
          *left = ir_binary (&b, IR_SUB, upper, first);
  ir_node *count = ir_binary_imm (&b, IR_UMIN, left, SKIP_SCAN_LANES);
  if (!is_counted (loop))
    count = limit_to_pages (n, &b, tester, first, count);

  ir_node *if_whole
      = ir_if (&b, both (&b, ir_binary_imm (&b, IR_EQ, count, SKIP_SCAN_LANES),
                         ir_binary (&b, IR_NE, count, left)));
  ir_builder whole = ir_at_end (n->fn, if_whole->blocks[0]),
             part = ir_at_end (n->fn, if_whole->blocks[1]);
  ir_node *bits = emit_busy_bits (n, &whole, tester, first);
  ir_node *is_crowded
      = ir_binary (&whole, IR_ULE, ir_const (n->fn, IR_I32, CROWDED),
                   ir_unary (&whole, IR_POPCOUNT, bits));
  bits = ir_merge (n->fn, if_whole, bits, ir_const (n->fn, IR_I32, 0));
  /* The branch keeps COUNT off the chain from block to block.  */
  ir_node *end = ir_merge (
      n->fn, if_whole, ir_binary_imm (&whole, IR_ADD, first, SKIP_SCAN_LANES),
      ir_binary (&part, IR_ADD, first, count));

  ir_node *if_all
      = ir_if (&b, ir_merge (n->fn, if_whole, is_crowded, ir_bool (&b, true)));
  ir_builder all = ir_at_end (n->fn, if_all->blocks[0]);
  ir_node *far_end = ir_select (
      &all, ir_binary_imm (&all, IR_EQ, bits, 0), end,
      ir_binary (&all, IR_ADD, first,
                 ir_binary_imm (&all, IR_UMIN, left, UNTESTED_ITERATIONS)));
  ir_nodes some = run_busy_lanes (n, ir_at_end (n->fn, if_all->blocks[1]),
                                  loop, first, bits, state);
  ir_nodes next = merge_states (
      n->fn, if_all, run_in_order (&all, loop, first, far_end, state.items),
      some.items);
  end = ir_merge (n->fn, if_all, far_end, end);
  return close_while (&b, blocks, next, end,
                      ir_binary (&b, IR_SLT, end, upper));
}

void
make_skip_scan (nest *n, ir_node *loop)
{
  ir_node *tester = emit_tester (n, loop), *start = ir_lower (loop);
  if (!tester)
    return;
  ir_builder b = ir_before (n->fn, loop);
  unsigned count = ir_add_carried (n->fn, loop, ir_bool (&b, true)) + 1;
  *ir_next (loop, count - 1) = ir_go_on (loop);
  ir_nodes state = { ir_initial (loop, 0), count, count };
  if (!is_counted (loop))
    {
      start
          = ir_binary (&b, IR_ADD, start,
                       ir_binary_imm (&b, IR_UMIN, emit_trip_count (&b, loop),
                                      FIRST_ITERATIONS));
      state = run_in_order (&b, loop, ir_lower (loop), start, state.items);
    }
  state = run_blocks (n, b, loop, tester, start, state);
  for (unsigned i = 0; i < count; i++)
    ir_replace (loop->results.items[i], state.items[i]);
  ir_remove (tester);
  ir_remove (loop);
}
