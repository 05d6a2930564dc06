/* Making two loops of one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "loop/transform/fission.h"

#include "loop/analysis/dependence.h"
#include "loop/analysis/estimate.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/reduction.h"
#include "scalar/strips.h"

enum
{
  MAX_NODES = 400,
  FEW_ITERATIONS = 256, /* Their buffer goes on the stack.  */
  SHORTEST_STRIP = 64   /* Enough for a few threads, and their lanes.  */
};

/* Components.  */

statement *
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
      ir_map_put (&bd->carried_in, ir_carried (bd->loop, i), first);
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

body
find_components (nest *n, ir_node *loop)
{
  body bd = { n, loop, .statement_of.arena = n->arena,
              .carried_in.arena = n->arena };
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

/* Cuts.  */

static loop_cut
empty_cut (body bd)
{
  return (loop_cut){ bd, .first.arena = bd.nest->arena,
                     .second.arena = bd.nest->arena };
}

loop_cut
cut_before (const body *bd, const statement *start)
{
  loop_cut cut = empty_cut (*bd);
  VEC_FOR_EACH (s, bd->statements)
    if (s >= start || !s->repeatable)
      set_add (s < start ? &cut.first : &cut.second, s->node);
  for (unsigned i = 0; i < bd->loop->results.count; i++)
    {
      ir_node *carried = ir_carried (bd->loop, i);
      const statement *s = ir_map_get (&bd->carried_in, carried);
      set_add (s < start ? &cut.first : &cut.second, carried);
    }
  return cut;
}

/* Whether all that LOOP does is to load, compute and store, in fixed loops.
   What one copy computes from the other's arrays is then never used.  */
static bool
is_plain (const ir_node *loop)
{
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (ir_is_loop (node)
            ? !is_counted (node)
            : ir_traits (node) & (IR_EFFECT | IR_READS | IR_WRITES)
                  && !ir_is_load_or_store (node) && node->op != IR_YIELD)
      return false;
  return is_counted (loop);
}

bool
cut_out_array (nest *n, ir_node *loop, const array *arr, loop_cut *cut)
{
  *cut = empty_cut ((body){ n, loop, .statement_of.arena = n->arena });
  node_set first = { .arena = n->arena }, second = { .arena = n->arena };
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, loop))
      {
        set_add ((*a)->array == arr ? &cut->first : &cut->second, (*a)->node);
        add_slice ((*a)->array == arr ? &first : &second, (*a)->node, loop);
      }
  for (unsigned i = 0; i < loop->results.count; i++)
    add_slice (&second, *ir_next (loop, i), loop);
  VEC_FOR_EACH (a, n->accesses)
    VEC_FOR_EACH (store, n->accesses)
      if ((*store)->writes && ir_is_inside ((*store)->node, loop)
          && set_has ((*store)->array == arr ? &second : &first, (*a)->node)
          && may_share_memory (n, *a, *store))
        return false;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if ((node->op == IR_CALL || (ir_is_loop (node) && node->results.count))
        && set_has (&first, node) && set_has (&second, node))
      return false;
  return is_plain (loop);
}

/* Whether PART has the statement of VALUE.  */
static bool
is_in_part (const loop_cut *cut, const node_set *part, const ir_node *value)
{
  const statement *s = statement_of (&cut->body, value);
  return s && set_has (part, s->node);
}

/* A store before CUT that leaves VALUE in memory for the rest of the loop, at
   an address that can be computed again; or null.  */
static const ir_node *
lasting_store (const loop_cut *cut, const ir_node *value)
{
  const body *bd = &cut->body;
  nest *n = bd->nest;
  VEC_FOR_EACH (s, bd->statements)
    {
      if (s->node->op != IR_STORE || ir_operand (s->node, 1) != value
          || !set_has (&cut->first, s->node))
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

/* The values that must be passed across CUT.  */
static ir_nodes
crossing_values (const loop_cut *cut)
{
  node_set seen = { .arena = cut->body.nest->arena };
  ir_nodes crossing = { 0 };
  IR_FOR_EACH_NESTED (node, ir_body (cut->body.loop))
    if (is_in_part (cut, &cut->second, node))
      VEC_FOR_EACH (operand, node->operands)
        if (is_in_part (cut, &cut->first, *operand)
            && !set_has (&seen, *operand))
          {
            set_add (&seen, *operand);
            VEC_PUSH (seen.arena, crossing, *operand);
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

/* Room for SIZE bytes in each iteration of CUT's loop.  */
static ir_node *
make_buffer (const loop_cut *cut, unsigned size)
{
  const body *bd = &cut->body;
  ir_builder b = ir_before (bd->nest->fn, cut->rows ? cut->rows : bd->loop);
  ir_int most = most_trips (bd->nest, bd->loop);
  bool is_strip = ir_parent (bd->loop)->flags & IR_STRIPS;
  ir_node *bytes
      = most > 0 && (most <= FEW_ITERATIONS || is_strip)
            ? ir_i64 (&b, (int64_t)most * size)
            : ir_binary_imm (&b, IR_MUL, emit_trip_count (&b, bd->loop), size);
  if (!cut->rows)
    return IR_EMIT (&b, IR_LOCAL, IR_PTR, bytes);
  ir_node *total = edit_flagged (&b, IR_MUL, IR_NSW, bytes,
                                 emit_trip_count (&b, cut->rows));
  /* Bounds alone would not see that a strip's length makes this so.  */
  if (ir_parent (cut->rows)->flags & IR_STRIPS)
    total = ir_binary_imm (&b, IR_SMIN, total, (ir_int)LARGEST_STRIP * size);
  ir_node *all = IR_EMIT (&b, IR_LOCAL, IR_PTR, total);
  b = ir_before (b.fn, bd->loop);
  ir_node *row = edit_flagged (&b, IR_SUB, IR_NSW, ir_counter (cut->rows),
                               ir_lower (cut->rows));
  return ir_binary (&b, IR_PTRADD, all,
                    edit_flagged (&b, IR_MUL, IR_NSW, row, bytes));
}

/* Stores VALUE in CUT's loop, and loads it in SECOND in the place of COPY.  */
static void
pass_through_memory (const loop_cut *cut, ir_node *value, ir_node *copy,
                     ir_node *second)
{
  ir_function *fn = cut->body.nest->fn;
  const ir_node *first = cut->body.loop;
  ir_type type = value->type == IR_BOOL ? IR_I8 : value->type;
  ir_node *buffer = make_buffer (cut, ir_bytes (type));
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

bool
needs_buffer (const loop_cut *cut)
{
  ir_nodes crossing = crossing_values (cut);
  VEC_FOR_EACH (value, crossing)
    if (!lasting_store (cut, *value))
      return true;
  return false;
}

/* Strip-mines LOOP by its work, so that its output is never long in coming. */
static void
bound_delay (nest *n, ir_node *loop)
{
  if (ir_parent (loop)->flags & IR_STRIPS
      || most_trips (n, loop) <= SHORTEST_STRIP)
    return;
  bounder bounds = bounder_for (&n->algebra, loop);
  ir_node *length = emit_strip_length (
      &bounds.b, emit_workload (n, &bounds, ir_body (loop), NULL).work);
  strip_mine (n->fn, loop,
              ir_binary_imm (&bounds.b, IR_SMAX, length, SHORTEST_STRIP));
}

/* Strip-mines the loop that CUT's buffers last through, if they may be large.
 */
static void
bound_buffers (const loop_cut *cut)
{
  const body *bd = &cut->body;
  nest *n = bd->nest;
  ir_builder b = ir_before (n->fn, cut->rows ? cut->rows : bd->loop);
  ir_int most = most_trips (n, bd->loop);
  if (!cut->rows && most > LONGEST_STRIP)
    strip_mine (n->fn, bd->loop, ir_i64 (&b, LONGEST_STRIP));
  if (!cut->rows || most * most_trips (n, cut->rows) <= LARGEST_STRIP)
    return;
  strip_mine (n->fn, cut->rows,
              emit_strip_length (&b, emit_trip_count (&b, bd->loop)));
  bounder bounds = nest_bounder (n);
  const poly *width = upper_bound (&bounds, trip_count (&n->algebra, bd->loop),
                                   domain_of (&n->algebra, bd->loop->block));
  ir_node *row_fits = bound_is_nonnegative (
      &bounds, poly_shift (&n->algebra, poly_scale (&n->algebra, width, -1),
                           LARGEST_STRIP));
  nest_require (n, both (&bounds.b, row_fits, bounds.valid),
                DAVIT_REASON_WIDE_INDEX, bd->loop->location);
}

void
apply_cut (const loop_cut *cut)
{
  nest *n = cut->body.nest;
  ir_node *first = cut->body.loop;
  if (!cut->rows && ir_has_flags_inside (ir_body (first), IR_ORDERED))
    bound_delay (n, first);
  else if (!n->device->has_costly_launches && needs_buffer (cut))
    bound_buffers (cut);
  ir_nodes crossing = crossing_values (cut), dropped = { 0 };
  ir_map map = { .arena = n->arena };
  ir_builder b = ir_after (n->fn, first);
  ir_node *second = ir_clone (&b, first, &map);

  for (unsigned i = 0; i < first->results.count; i++)
    {
      if (set_has (&cut->second, ir_carried (first, i)))
        *ir_next (first, i) = ir_carried (first, i);
      if (set_has (&cut->first, ir_carried (first, i)))
        *ir_next (second, i) = ir_carried (second, i);
      else
        ir_replace (first->results.items[i], second->results.items[i]);
    }
  VEC_FOR_EACH (value, crossing)
    {
      const ir_node *store = lasting_store (cut, *value);
      if (store)
        load_again (n->fn, ir_mapped (&map, (ir_node *)store));
      else
        pass_through_memory (cut, *value, ir_mapped (&map, *value), second);
    }
  IR_FOR_EACH_NESTED (node, ir_body (first))
    if (set_has (&cut->second, node))
      VEC_PUSH (n->arena, dropped, node);
    else if (set_has (&cut->first, node))
      VEC_PUSH (n->arena, dropped, ir_mapped (&map, node));
  VEC_FOR_EACH (node, dropped)
    ir_remove (*node);
}
