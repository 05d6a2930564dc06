/* Working out a call of libm ahead, for each argument that it can have.
   SPDX-License-Identifier: GPL-3.0-or-later

     for y, for x                       for v in [0, 256): t[v] = pow (v, g)
       s += pow (p[y][x], g)     =>     for y, for x
                                          s += t[p[y][x]]

   The arguments must follow one *key*: a byte, or the counter of one of the
   loops around.  The source may never reach some entry, so filling the table
   must not set errno.  An entry that would is a NaN, and wherever a NaN is
   found the call is made after all.  */

#include "analysis/slice.h"
#include "loop/transform/transform.h"

enum
{
  BYTE_VALUES = 256,
  LEAST_USES = 4, /* Of each entry, if the loops are as long as they may be. */
  MAX_ENTRIES = 1 << 16,
  MAX_TABLES = 4
};

typedef struct table
{
  nest *nest;
  ir_node *call, *key;
  ir_node *loop; /* Whose counter the key is; null for a byte.  */
  node_set cone; /* What lies between the key and the call.  */
} table;

/* Whether VALUE follows just the key, which is set if there is none yet.  */
static bool
follows_key (table *t, ir_node *value)
{
  if (!ir_is_inside (value, t->nest->version) || set_has (&t->cone, value))
    return true;
  if (value->type == IR_I8 || ir_counted_loop (value))
    {
      t->key = t->key ? t->key : value;
      return t->key == value;
    }
  if (value != t->call && value->op != IR_ASSUME
      && (!value->operands.count || !ir_can_speculate (value)))
    return false;
  set_add (&t->cone, value);
  VEC_FOR_EACH (operand, value->operands)
    if (!follows_key (t, *operand))
      return false;
  return true;
}

/* The most times that the call runs for one value of the key's counter.  */
static double
most_runs (const table *t)
{
  double runs = 1;
  for (const ir_node *up = ir_parent (t->call); up != t->nest->version;
       up = ir_parent (up))
    if (up->flags & IR_RARE)
      return 0;
    else if (up != t->loop && is_counted (up))
      runs *= (double)most_trips (t->nest, up);
  return runs;
}

static bool
is_worth_a_table (table *t)
{
  nest *n = t->nest;
  if (!follows_key (t, t->call) || !t->key)
    return false;
  t->loop = ir_counted_loop (t->key);
  if (!t->loop)
    return most_runs (t) >= LEAST_USES * BYTE_VALUES;
  /* The wide variant is for those that are too long.  */
  return is_counted (t->loop) && most_runs (t) >= LEAST_USES
         && !(n->job->signature.flags & DAVIT_SIGNATURE_WIDE)
         && !ir_is_inside (ir_lower (t->loop), n->version)
         && !ir_is_inside (ir_upper (t->loop), n->version);
}

/* A copy of VALUE's part of the cone.  What a branch around the call assumes
   does not hold for every entry.  */
static ir_node *
emit_cone (ir_builder *b, const table *t, ir_node *value, ir_map *map)
{
  if (!set_has (&t->cone, value) || ir_map_get (map, value))
    return ir_mapped (map, value);
  VEC_FOR_EACH (operand, value->operands)
    ir_map_put (map, *operand, emit_cone (b, t, *operand, map));
  if (value->op == IR_ASSUME)
    return ir_mapped (map, ir_operand (value, 0));
  ir_node *copy = ir_clone (b, value, map);
  copy->flags &= ~(unsigned)(IR_NSW | IR_NUW);
  return copy;
}

static ir_node *
emit_call (ir_builder *b, const table *t, ir_node *key)
{
  ir_map map = { .arena = b->fn->arena };
  ir_map_put (&map, t->key, key);
  return emit_cone (b, t, t->call, &map);
}

/* Returns the table.  */
static ir_node *
fill_table (const table *t)
{
  nest *n = t->nest;
  ir_builder b = ir_before (n->fn, n->version);
  b.location = t->call->location;
  ir_node *entries
      = t->loop ? emit_trip_count (&b, t->loop) : ir_i64 (&b, BYTE_VALUES);
  if (t->loop)
    nest_require (n, ir_binary_imm (&b, IR_SLE, entries, MAX_ENTRIES),
                  DAVIT_REASON_WIDE_INDEX, b.location);
  unsigned size = ir_bytes (t->call->type);
  ir_node *start = nest_scratch (n, ir_binary_imm (&b, IR_MUL, entries, size));

  b = ir_before (n->fn, nest_body (n)->first);
  b.location = t->call->location;
  ir_node *loop = ir_for (&b, ir_i64 (&b, 0), entries, 1);
  ir_node *index = ir_counter (loop);
  b = ir_at_end (n->fn, ir_body (loop));
  ir_node *value
      = emit_call (&b, t,
                   t->loop ? edit_exact (&b, IR_ADD, ir_lower (t->loop), index)
                           : ir_convert (&b, IR_TRUNC, IR_I8, index));
  if (value->flags & IR_ERRNO)
    value->flags ^= IR_ERRNO | IR_PROBE;
  ir_store (&b, ir_index (&b, start, index, size), value);
  return start;
}

static void
use_table (const table *t, ir_node *start)
{
  ir_function *fn = t->nest->fn;
  ir_node *call = t->call;
  ir_builder b = ir_before (fn, call);
  ir_node *index = t->loop
                       ? edit_exact (&b, IR_SUB, t->key, ir_lower (t->loop))
                       : ir_convert (&b, IR_ZEXT, IR_I64, t->key);
  ir_node *value = ir_load (
      &b, call->type, ir_index (&b, start, index, ir_bytes (call->type)));
  if (call->flags & IR_ERRNO)
    {
      ir_node *branch = ir_if (&b, ir_binary (&b, IR_FUNORD, value, value));
      branch->flags = IR_RARE;
      b = ir_at_end (fn, branch->blocks[0]);
      value = ir_merge (fn, branch, emit_call (&b, t, t->key), value);
    }
  ir_replace (call, value);
  ir_remove (call);
}

void
tabulate_calls (nest *n)
{
  ir_nodes calls = { 0 };
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_CALL && ir_is_float (node->type)
        && (node->flags & (IR_LIBM | IR_RELAXED)) == IR_LIBM)
      VEC_PUSH (n->arena, calls, node);
  VEC_FOR_EACH (call, calls)
    {
      table t = { n, *call, .cone.arena = n->arena };
      if (n->in_parallel || n->unguarded || n->failure
          || n->scratch_buffers >= MAX_TABLES || !is_worth_a_table (&t))
        continue;
      nest_record_gain (
          n, DAVIT_STEP_TABULATE, *call,
          arena_printf (n->arena, "a table for %s", (*call)->name));
      use_table (&t, fill_table (&t));
    }
}
