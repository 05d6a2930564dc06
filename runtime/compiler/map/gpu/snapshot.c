/* Loading from a copy what a later iteration overwrites.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i: x[i] = x[i] + x[i + 1]       for k: old[k] = x[k]
                                         for i: x[i] = x[i] + old[i + 1]

   Filters in place and triangular products have this form.  */

#include "map/gpu/snapshot.h"

#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/guard/guards.h"
#include "map/gpu/access.h"
#include "map/gpu/host.h"

/* Finding the loads.  */

static ir_node *
outermost_loop (const nest *n, const ir_node *node)
{
  ir_node *loop = NULL;
  for (ir_node *up = ir_parent (node); up != n->version; up = ir_parent (up))
    loop = ir_is_loop (up) ? up : loop;
  return loop;
}

/* Whether LOAD may see what STORE has written in one run of a loop that holds
   both.  */
static bool
may_see (nest *n, const memory_access *store, const memory_access *load)
{
  bool is_innermost = true;
  for (const ir_node *up = ir_parent (load->node); up != n->version;
       up = ir_parent (up))
    if (ir_is_loop (up) && ir_is_inside (store->node, up))
      {
        dependence_query how = carried_by (up);
        how.distances[0].least
            = !(is_innermost && store->position < load->position);
        if (!is_counted (up) || may_depend (n, store, load, how))
          return true;
        is_innermost = false;
      }
  return false;
}

static bool
sees_only_old_values (nest *n, const memory_access *load)
{
  if (load->node->op != IR_LOAD || load->array->kind != ARRAY_PLAIN
      || !is_plainly_bounded (n, load))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && may_share_memory (n, *a, load)
        && may_see (n, *a, load))
      return false;
  return true;
}

static bool
is_overtaken (nest *n, const memory_access *first, const ir_node *loop)
{
  VEC_FOR_EACH (second, n->accesses)
    if (ir_is_inside ((*second)->node, loop)
        && may_depend (n, first, *second, carried_by (loop)))
      return true;
  return false;
}

bool
is_freed_by_snapshot (nest *n, const ir_node *loop, access_list *loads)
{
  if (n->unguarded || !jit_enabled (n->job, DAVIT_STEP_SNAPSHOTS))
    return false;
  VEC_FOR_EACH (a, n->accesses)
    if ((*a)->writes && ir_is_inside ((*a)->node, loop)
        && is_overtaken (n, *a, loop))
      return false;
  unsigned known = loads->count;
  VEC_FOR_EACH (a, n->accesses)
    if (!(*a)->writes && ir_is_inside ((*a)->node, loop)
        && is_overtaken (n, *a, loop))
      {
        if (!sees_only_old_values (n, *a))
          {
            loads->count = known;
            return false;
          }
        VEC_PUSH (n->arena, *loads, *a);
      }
  return true;
}

/* Copying.  */

/* Of one buffer, ahead of one loop.  */
typedef struct snapshot
{
  const buffer *of;
  const ir_node *loop;
  ir_node *shift; /* From the buffer on the device to the copy.  */
  unsigned number;
} snapshot;

/* The widest integer that every access of IT is made of.  */
static ir_type
common_unit (const buffer *it)
{
  unsigned bytes = sizeof (int64_t);
  VEC_FOR_EACH (a, it->accesses)
    if ((*a)->node->flags & IR_UNALIGNED)
      bytes = 1;
    else if ((*a)->bytes < bytes)
      bytes = (*a)->bytes;
  return ir_int_type (8 * bytes);
}

static snapshot
take_snapshot (const buffer_set *set, const buffer *of, ir_node *loop,
               unsigned number)
{
  nest *n = set->nest;
  ir_type unit = common_unit (of);
  ir_builder b = ir_before (n->fn, n->version);
  ir_node *lower = poly_emit (&b, of->bytes.lower, NULL),
          *upper = poly_emit (&b, of->bytes.upper, NULL);
  /* A bound may fall inside an element that no access reaches.  */
  ir_node *start = ir_binary (
      &b, IR_ADD, ir_convert (&b, IR_BITCAST, IR_I64, of->base), lower);
  ir_node *slack = ir_binary_imm (
      &b, IR_AND, ir_binary (&b, IR_SUB, ir_i64 (&b, 0), start),
      ir_bytes (unit) - 1);
  lower = ir_binary (&b, IR_ADD, lower, slack);
  ir_node *bytes
      = ir_binary_imm (&b, IR_SMAX, ir_binary (&b, IR_SUB, upper, lower), 0);
  ir_node *count = ir_binary_imm (&b, IR_UDIV, bytes, ir_bytes (unit)),
          *size = ir_binary_imm (&b, IR_ADD, bytes, WIDEST_ACCESS);

  /* The copy is aligned as the original is.  */
  b = ir_before (n->fn, loop);
  ir_node *room = IR_EMIT (&b, IR_LOCAL, IR_PTR, size);
  ir_node *from
      = ir_binary (&b, IR_PTRADD,
                   shifted (&b, of->base, of->base, of->leader->shift), lower);
  ir_node *shift = ir_binary (
      &b, IR_SUB, ir_convert (&b, IR_BITCAST, IR_I64, room),
      ir_binary_imm (&b, IR_AND, ir_convert (&b, IR_BITCAST, IR_I64, from),
                     -WIDEST_ACCESS));
  ir_node *into = ir_binary (&b, IR_PTRADD, from, shift);
  ir_node *each = ir_for (&b, ir_i64 (&b, 0), count, 1);
  each->flags = IR_PARALLEL_SAFE;
  b = ir_at_end (n->fn, ir_body (each));
  b.location = loop->location;
  ir_node *value = ir_load (
      &b, unit, ir_index (&b, from, ir_counter (each), ir_bytes (unit)));
  value->alias_scope = of->leader->number;
  ir_node *target = ir_index (&b, into, ir_counter (each), ir_bytes (unit));
  ir_store (&b, target, value)->alias_scope = number;
  nest_record_gain (n, DAVIT_STEP_SNAPSHOTS, loop, "a snapshot");
  return (snapshot){ of, loop, shift, number };
}

void
take_snapshots (const buffer_set *set, const access_list *loads)
{
  nest *n = set->nest;
  VEC (snapshot) taken = { 0 };
  node_set done = { .arena = n->arena };
  VEC_FOR_EACH (a, *loads)
    {
      ir_node *load = (*a)->node, *loop = outermost_loop (n, load);
      const buffer_list *reached = ir_map_get (&set->reached, load);
      const buffer *of = reached->items[0];
      if (set_has (&done, load))
        continue;
      set_add (&done, load);
      unsigned i = 0;
      while (i < taken.count
             && (taken.items[i].of != of || taken.items[i].loop != loop))
        i++;
      if (i == taken.count)
        VEC_PUSH (n->arena, taken,
                  take_snapshot (set, of, loop, spare_alias_scope (set, i)));
      ir_builder b = ir_before (n->fn, load);
      load->operands.items[0] = shifted (&b, ir_operand (load, 0), (*a)->base,
                                         taken.items[i].shift);
      load->alias_scope = taken.items[i].number;
    }
  if (!taken.count)
    return;
  ir_builder b = ir_before (n->fn, set->all.items[0]->shift);
  decline_unless (&b, is_mapped_whole (set, &b),
                  DAVIT_REASON_UNBOUNDED_ACCESS);
}
