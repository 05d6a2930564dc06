/* Splitting a loop in two.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i                          for i: t[i] = long_computation (i)
       total += long_computation (i)    for i: total += t[i]

   The body is cut between two of its nodes, where no dependence runs back
   across.  A cheap value that crosses the cut is computed again; any other is
   passed through an array.  Cuts are made around the stretches that order the
   iterations, and around an inner loop that can be tiled once it is alone.

   A loop that needs such an array is strip-mined first, so that the array does
   not grow with the trip count.  */

#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/reduction.h"
#include "loop/analysis/stride.h"
#include "loop/transform/transform.h"
#include "scalar/strips.h"
#include "target/cycles.h"

enum
{
  MAX_CUTS = 12,
  MAX_NODES = 400,
  FEW_ITERATIONS = 256, /* Their buffer goes on the stack.  */
  SHORTEST_SIDE = 32,   /* Of a wavefront.  */
  /* Cycles of an iteration that pay for a pass through memory.  */
  WORTHWHILE_CYCLES = 12
};

/* A node directly in the loop's body.  */
typedef struct statement
{
  ir_node *node;
  bool repeatable; /* It may be computed again after a cut.  */
  bool serial;     /* It is in a stretch that orders the iterations.  */
  bool tied;       /* There can be no cut just before it.  */
} statement;

typedef struct body
{
  nest *nest;
  ir_node *loop;
  VEC (statement) statements;
  ir_map statement_of;
  unsigned *carried_at; /* A position in each carried value's stretch.  */
  ir_node *rows; /* Unless null, buffers last through this loop around.  */
} body;

/* The statement that defines or holds VALUE, or null.  */
static statement *
statement_of (const body *bd, const ir_node *value)
{
  if (value->op == IR_RESULT)
    value = value->owner;
  while (value && ir_parent (value) != bd->loop)
    value = ir_parent (value);
  return value ? ir_map_get (&bd->statement_of, value) : NULL;
}

static bool
is_repeatable (const body *bd, const ir_node *node)
{
  nest *n = bd->nest;
  if (node->op == IR_LOAD
          ? is_written_within (n, nest_access (n, node), bd->loop)
          : (!ir_can_speculate (node) && node->op != IR_ASSUME)
                || node->op == IR_CALL
                || (ir_is_float (node->type)
                    && ir_ops[node->op].shape != IR_SHAPE_CONVERT))
    return false;
  VEC_FOR_EACH (operand, node->operands)
    if (ir_is_inside (*operand, bd->loop) && *operand != ir_counter (bd->loop)
        && !(statement_of (bd, *operand)
             && statement_of (bd, *operand)->repeatable))
      return false;
  return true;
}

static void
tie (statement *first, statement *last, bool serial)
{
  for (statement *s = first; s <= last; s++)
    {
      s->tied |= s > first;
      s->serial |= serial;
    }
}

/* Widens [*FIRST, *LAST] to every statement that uses VALUE.  */
static void
span_users (const body *bd, const ir_node *value, statement **first,
            statement **last)
{
  IR_FOR_EACH_NESTED (node, ir_body (bd->loop))
    VEC_FOR_EACH (operand, node->operands)
      {
        statement *user = *operand == value ? statement_of (bd, node) : NULL;
        *first = user && (!*first || user < *first) ? user : *first;
        *last = user && (!*last || user > *last) ? user : *last;
      }
}

static void
tie_carried_values (body *bd)
{
  carry_list carried = classify_carried (bd->nest->fn, bd->loop);
  statement *all = bd->statements.items;
  for (unsigned i = 0; i < carried.count; i++)
    {
      ir_node *next = *ir_next (bd->loop, i);
      statement *first = statement_of (bd, next), *last = first;
      span_users (bd, ir_carried (bd->loop, i), &first, &last);
      if (!first || (next->op == IR_ARG && ir_is_inside (next, bd->loop)))
        first = all, last = all + bd->statements.count - 1;
      tie (first, last, carry_obstacle (&carried.items[i]));
      bd->carried_at[i] = (unsigned)(first - all);
    }
}

static bool
is_tied_and_serial (const statement *first, const statement *last)
{
  for (const statement *s = first; s <= last; s++)
    if (!s->serial || (s > first && !s->tied))
      return false;
  return true;
}

static void
tie_dependences (body *bd)
{
  nest *n = bd->nest;
  for (unsigned i = n->accesses.count; i-- > 0;)
    VEC_FOR_EACH (sink, n->accesses)
      {
        const memory_access *source = n->accesses.items[i];
        statement *from = statement_of (bd, source->node);
        statement *to = statement_of (bd, (*sink)->node);
        if (from && to && to <= from && !is_tied_and_serial (to, from)
            && may_depend (n, source, *sink, carried_by (bd->loop)))
          tie (to, from, true);
      }
}

static body
examine (nest *n, ir_node *loop)
{
  body bd = { n, loop, .statement_of.arena = n->arena,
              .carried_at
              = ARENA_ARRAY (n->arena, unsigned, loop->results.count) };
  IR_FOR_EACH_NODE (node, ir_body (loop))
    if (node->op != IR_YIELD)
      VEC_PUSH (n->arena, bd.statements, (statement){ .node = node });
  if (bd.statements.count < 2 || bd.statements.count > MAX_NODES)
    {
      bd.statements.count = 0;
      return bd;
    }
  VEC_FOR_EACH (s, bd.statements)
    {
      ir_map_put (&bd.statement_of, s->node, s);
      s->repeatable = is_repeatable (&bd, s->node);
    }
  /* A `local' lives for one iteration.  */
  VEC_FOR_EACH (s, bd.statements)
    if (s->node->op == IR_LOCAL)
      tie (s, &bd.statements.items[bd.statements.count - 1], false);
  tie_carried_values (&bd);
  if (!is_independent (loop_dependences (n, loop)))
    tie_dependences (&bd);
  return bd;
}

/* A store before CUT that leaves VALUE in memory for the rest of the loop, at
   an address that can be computed again; or null.  */
static const ir_node *
lasting_store (const body *bd, const ir_node *value, const statement *cut)
{
  nest *n = bd->nest;
  for (const statement *s = bd->statements.items; s < cut; s++)
    {
      if (s->node->op != IR_STORE || ir_operand (s->node, 1) != value)
        continue;
      const statement *address = statement_of (bd, ir_operand (s->node, 0));
      const memory_access *store = nest_access (n, s->node);
      bool lasts = address && address->repeatable;
      VEC_FOR_EACH (a, n->accesses)
        lasts = lasts
                && !((*a)->writes && ir_is_inside ((*a)->node, bd->loop)
                     && may_depend (n, store, *a,
                                    *a == store ? carried_by (bd->loop)
                                                : (dependence_query){
                                                    .within = bd->loop }));
      if (lasts)
        return s->node;
    }
  return NULL;
}

/* The values that must be passed across a cut before CUT.  */
static ir_nodes
crossing_values (const body *bd, const statement *cut)
{
  node_set seen = { .arena = bd->nest->arena };
  ir_nodes crossing = { 0 };
  for (ir_node *node = cut->node; node != ir_body (bd->loop)->last;
       node = ir_next_nested (node, ir_body (bd->loop)))
    VEC_FOR_EACH (operand, node->operands)
      {
        const statement *from = statement_of (bd, *operand);
        if (from && from < cut && !from->repeatable
            && !set_has (&seen, *operand))
          {
            set_add (&seen, *operand);
            VEC_PUSH (bd->nest->arena, crossing, *operand);
          }
      }
  return crossing;
}

/* Cutting.  */

static ir_node *
element_address (ir_builder *b, ir_node *buffer, const ir_node *loop,
                 ir_type type)
{
  ir_node *index = ir_binary (b, IR_SUB, ir_counter (loop), ir_lower (loop));
  return ir_index (b, buffer, index, ir_bytes (type));
}

/* Room for SIZE bytes in each iteration of BD's loop.  */
static ir_node *
make_buffer (const body *bd, unsigned size)
{
  ir_builder b = ir_before (bd->nest->fn, bd->rows ? bd->rows : bd->loop);
  ir_int most = most_trips (bd->nest, bd->loop);
  bool is_strip = ir_parent (bd->loop)->flags & IR_STRIPS;
  ir_node *bytes
      = most > 0 && (most <= FEW_ITERATIONS || is_strip)
            ? ir_i64 (&b, (int64_t)most * size)
            : ir_binary_imm (&b, IR_MUL, emit_trip_count (&b, bd->loop), size);
  if (!bd->rows)
    return IR_EMIT (&b, IR_LOCAL, IR_PTR, bytes);
  ir_node *total = edit_flagged (&b, IR_MUL, IR_NSW, bytes,
                                 emit_trip_count (&b, bd->rows));
  /* Bounds alone would not see that a strip's length makes this so.  */
  if (ir_parent (bd->rows)->flags & IR_STRIPS)
    total = ir_binary_imm (&b, IR_SMIN, total, (ir_int)LARGEST_STRIP * size);
  ir_node *all = IR_EMIT (&b, IR_LOCAL, IR_PTR, total);
  b = ir_before (b.fn, bd->loop);
  ir_node *row = edit_flagged (&b, IR_SUB, IR_NSW, ir_counter (bd->rows),
                               ir_lower (bd->rows));
  return ir_binary (&b, IR_PTRADD, all,
                    edit_flagged (&b, IR_MUL, IR_NSW, row, bytes));
}

/* Stores VALUE in BD's loop, and loads it in SECOND in the place of COPY.  */
static void
pass_through_memory (const body *bd, ir_node *value, ir_node *copy,
                     ir_node *second)
{
  ir_function *fn = bd->nest->fn;
  const ir_node *first = bd->loop;
  ir_type type = value->type == IR_BOOL ? IR_I8 : value->type;
  ir_node *buffer = make_buffer (bd, ir_bytes (type));
  ir_builder b = ir_at_end (fn, ir_body (first));
  ir_node *address = element_address (&b, buffer, first, type);
  ir_store (&b, address, ir_resize (&b, IR_ZEXT, type, value));

  b = ir_before (fn, ir_body (second)->first);
  ir_node *loaded
      = ir_load (&b, type, element_address (&b, buffer, second, type));
  ir_replace (copy, type == value->type
                        ? loaded
                        : ir_binary_imm (&b, IR_NE, loaded, 0));
}

/* Makes what follows STORE load its value instead.  */
static void
load_again (ir_function *fn, ir_node *store)
{
  ir_builder b = ir_before (fn, store);
  ir_node *load = emit_load_like (&b, store, ir_access_type (store),
                                  ir_operand (store, 0));
  ir_replace (ir_operand (store, 1), load);
}

static bool
needs_buffer (const body *bd, const statement *cut)
{
  ir_nodes crossing = crossing_values (bd, cut);
  VEC_FOR_EACH (value, crossing)
    if (!lasting_store (bd, *value, cut))
      return true;
  return false;
}

/* Strip-mines the loop that BD's buffers last through, if they might be large.
 */
static void
bound_buffers (const body *bd)
{
  nest *n = bd->nest;
  ir_builder b = ir_before (n->fn, bd->rows ? bd->rows : bd->loop);
  ir_int most = most_trips (n, bd->loop);
  if (!bd->rows && most > LONGEST_STRIP)
    strip_mine (n->fn, bd->loop, ir_i64 (&b, LONGEST_STRIP));
  if (!bd->rows || most * most_trips (n, bd->rows) <= LARGEST_STRIP)
    return;
  strip_mine (n->fn, bd->rows,
              emit_strip_length (&b, emit_trip_count (&b, bd->loop)));
  bounder bounds = nest_bounder (n);
  const poly *width = upper_bound (&bounds, trip_count (&n->algebra, bd->loop),
                                   domain_of (&n->algebra, bd->loop->block));
  ir_node *row_fits = bound_is_nonnegative (
      &bounds, poly_shift (&n->algebra, poly_scale (&n->algebra, width, -1),
                           LARGEST_STRIP));
  nest_require (n, both (&bounds.b, row_fits, bounds.valid),
                DAVIT_REASON_NO_SCRATCH, bd->loop->location);
}

static void
cut_before (const body *bd, const statement *cut)
{
  nest *n = bd->nest;
  ir_node *first = bd->loop;
  nest_record (n, DAVIT_STEP_DISTRIBUTE, first, "distributed");
  if (!n->device->has_costly_launches && needs_buffer (bd, cut))
    bound_buffers (bd);
  ir_nodes crossing = crossing_values (bd, cut);
  ir_map map = { .arena = n->arena };
  ir_builder b = ir_after (n->fn, first);
  ir_node *second = ir_clone (&b, first, &map);

  for (unsigned i = 0; i < first->results.count; i++)
    {
      bool is_later = bd->statements.items + bd->carried_at[i] >= cut;
      ir_node *idle = is_later ? first : second;
      *ir_next (idle, i) = ir_carried (idle, i);
      if (is_later)
        ir_replace (first->results.items[i], second->results.items[i]);
    }
  VEC_FOR_EACH (value, crossing)
    {
      const ir_node *store = lasting_store (bd, *value, cut);
      if (store)
        load_again (n->fn, ir_mapped (&map, (ir_node *)store));
      else
        pass_through_memory (bd, *value, ir_mapped (&map, *value), second);
    }
  VEC_FOR_EACH (s, bd->statements)
    if (s >= cut)
      ir_remove (s->node);
    else if (!s->repeatable)
      ir_remove (ir_mapped (&map, s->node));
}

/* Choosing.  */

/* What the statements from FIRST up to END amount to.  */
typedef struct stretch
{
  bool has_loop, has_store, is_empty;
  double cycles;
  const statement *past_stores;
} stretch;

static stretch
measure (const statement *first, const statement *end)
{
  stretch sum = { .is_empty = true, .past_stores = first };
  for (const statement *s = first; s < end; s++)
    if (!s->repeatable)
      {
        sum.is_empty = false;
        sum.has_loop |= ir_is_loop (s->node);
        if (ir_nested_traits (s->node) & IR_WRITES)
          {
            sum.has_store = true;
            sum.past_stores = s + 1;
          }
        sum.cycles += scalar_cycles (s->node);
        for (unsigned i = 0; i < 2 && s->node->blocks[i]; i++)
          IR_FOR_EACH_NESTED (inner, s->node->blocks[i])
            {
              sum.has_loop |= ir_is_loop (inner);
              sum.cycles += scalar_cycles (inner);
            }
      }
  return sum;
}

static bool
can_cut (const body *bd, const statement *cut, bool may_use_memory)
{
  const statement *all = bd->statements.items,
                  *end = all + bd->statements.count;
  if (cut == end || cut->tied || measure (all, cut).is_empty
      || measure (cut, end).is_empty)
    return false;
  if (!needs_buffer (bd, cut))
    return true;
  nest *n = bd->nest;
  bounder bounds = nest_bounder (n);
  return may_use_memory && !n->in_parallel
         && upper_bound (&bounds, trip_count (&n->algebra, bd->loop),
                         domain_of (&n->algebra, bd->loop->block));
}

/* Whether the loop around could be cut at CUT too, once this one is.  */
static bool
is_clean_throughout (const body *bd, const statement *cut)
{
  nest *n = bd->nest;
  const ir_node *outer = ir_parent (bd->loop);
  while (outer != n->version && !ir_is_loop (outer))
    outer = ir_parent (outer);
  VEC_FOR_EACH (source, n->accesses)
    VEC_FOR_EACH (sink, n->accesses)
      {
        const statement *from = statement_of (bd, (*source)->node),
                        *to = statement_of (bd, (*sink)->node);
        if (outer != n->version && from && to && from >= cut && to < cut
            && may_depend (n, *source, *sink, carried_by (outer)))
          return false;
      }
  return true;
}

/* A cut that frees parallel work from a serial stretch, or null.  */
static const statement *
cut_for_parallelism (const body *bd)
{
  const statement *all = bd->statements.items,
                  *end = all + bd->statements.count;
  const ir_node *outer = ir_parent (bd->loop);
  bool is_nested = (outer->flags & IR_STRIPS ? ir_parent (outer) : outer)
                   != bd->nest->version;
  bool reduces = bd->loop->results.count
                 && !carried_obstacle (bd->nest, bd->loop).reason;
  for (const statement *first = all, *last; first < end; first = last)
    {
      for (last = first + 1;
           last < end && (first->serial ? last->tied : !last->serial);)
        last++;
      stretch s = measure (first, last);
      /* A few values ahead of a launch do not pay for another.  */
      bool is_minor = bd->nest->device->has_costly_launches
                      && measure (all, end).has_loop;
      bool is_long
          = !first->serial
            && (s.has_loop || (s.cycles >= WORTHWHILE_CYCLES && !is_minor));
      /* The loop around may be parallel for just one of the parts.  */

      if (!is_long
          && !(first->serial ? s.has_loop
                             : is_nested && (s.has_store || reduces)))
        continue;
      const statement *ends[] = { first, last, s.past_stores };
      for (unsigned i = 0; i < 3; i++)
        if ((i < 2 || (reduces && !first->serial && !is_long))
            && can_cut (bd, ends[i], is_long)
            && (is_long || s.has_loop || is_clean_throughout (bd, ends[i])))
          return ends[i];
    }
  return NULL;
}

/* Whether INNER holds a further loop, with a load that it walks over and
   OUTER reuses.  */
static bool
looks_like_contraction (nest *n, const ir_node *outer, const ir_node *inner)
{
  VEC_FOR_EACH (a, n->accesses)
    if (!(*a)->writes && ir_is_inside ((*a)->node, inner)
        && ir_parent ((*a)->node) != inner
        && ir_is_loop (ir_parent ((*a)->node)))
      {
        const poly *across = stride_in (n, *a, outer),
                   *along = stride_in (n, *a, inner);
        if (across && !across->count && along && along->count)
          return true;
      }
  return false;
}

static const statement *
cut_for_tiling (const body *bd)
{
  VEC_FOR_EACH (s, bd->statements)
    if (is_counted (s->node) && !s->node->results.count
        && looks_like_contraction (bd->nest, bd->loop, s->node))
      {
        if (can_cut (bd, s, false))
          return s;
        if (can_cut (bd, s + 1, false))
          return s + 1;
      }
  return NULL;
}

/* Moves to the end of LOOP all that follows from what it carries, and returns
   the first of that; or null, if some of it touches memory.  */
static const ir_node *
sink_carried (nest *n, ir_node *loop)
{
  node_set tainted = { .arena = n->arena };
  for (unsigned i = 0; i < loop->results.count; i++)
    set_add (&tainted, ir_carried (loop, i));
  spread_taint (&tainted, ir_body (loop));
  ir_nodes sunk = { 0 };
  IR_FOR_EACH_NODE (node, ir_body (loop))
    {
      bool follows = set_has (&tainted, node);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        IR_FOR_EACH_NESTED (inner, node->blocks[i])
          VEC_FOR_EACH (operand, inner->operands)
            follows |= set_has (&tainted, *operand);
      if (!follows || node->op == IR_YIELD)
        continue;
      if (ir_nested_traits (node) & (IR_READS | IR_WRITES | IR_EFFECT))
        return NULL;
      VEC_PUSH (n->arena, sunk, node);
      VEC_FOR_EACH (result, node->results)
        set_add (&tainted, *result);
      spread_taint (&tainted, ir_body (loop));
    }
  VEC_FOR_EACH (node, sunk)
    ir_move_before (*node, ir_body (loop)->last);
  return sunk.count ? sunk.items[0] : NULL;
}

/* Whether LOOP and the one around it could be a wavefront, but that they
   carry something, such as the residual of a sweep.  */
static bool
hides_wavefront (nest *n, const ir_node *loop)
{
  const ir_node *rows = ir_parent (loop);
  if (!loop->results.count || !is_counted (loop) || !is_counted (rows)
      || loops_in (n->arena, ir_body (loop)).count
      || loops_in (n->arena, ir_body (rows)).count > 1
      || ir_is_inside (ir_lower (loop), rows)
      || ir_is_inside (ir_upper (loop), rows)
      || !jit_enabled (n->job, DAVIT_STEP_WAVEFRONT))
    return false;
  for (const ir_node *each = rows; each; each = each == rows ? loop : NULL)
    if (most_trips (n, each) <= SHORTEST_SIDE
        || most_trips (n, each) > INT32_MAX
        || !loop_dependences (n, each)->obstacle.reason)
      return false;
  return find_skew (n, rows, loop) >= 0;
}

/* Cuts off what LOOP carries, so that the loop around can be cut there too. */
static bool
free_wavefront (nest *n, ir_node *loop)
{
  const ir_node *first
      = hides_wavefront (n, loop) ? sink_carried (n, loop) : NULL;
  if (!first)
    return false;
  body bd = examine (n, loop);
  bd.rows = ir_parent (loop);
  const statement *cut = ir_map_get (&bd.statement_of, first);
  if (!cut || !can_cut (&bd, cut, true))
    return false;
  cut_before (&bd, cut);
  return true;
}

static bool
cut_once (nest *n, const ir_block *block, bool under_threads, node_set *done)
{
  ir_nodes loops = loops_in (n->arena, block);
  VEC_FOR_EACH (loop, loops)
    {
      bool is_parallel = !thread_obstacle (n, *loop).reason;
      if (set_has (done, *loop))
        continue;
      if (cut_once (n, ir_body (*loop), under_threads || is_parallel, done))
        return true;
      if (!is_counted (*loop) || (*loop)->flags & IR_STRIPS
          || (is_parallel ? !is_freely_parallel (n, *loop) : under_threads))
        continue;
      if (free_wavefront (n, *loop))
        return true;
      body bd = examine (n, *loop);
      const statement *cut
          = is_parallel ? cut_for_tiling (&bd) : cut_for_parallelism (&bd);
      if (cut)
        {
          cut_before (&bd, cut);
          return true;
        }
      set_add (done, *loop);
    }
  return false;
}

void
distribute_loops (nest *n)
{
  node_set done = { .arena = n->arena };
  for (unsigned cuts = 0;
       cuts < MAX_CUTS && cut_once (n, nest_body (n), false, &done); cuts++)
    nest_tidy (n);
}
