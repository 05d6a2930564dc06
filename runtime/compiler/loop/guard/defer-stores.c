/* Making a nest's stores only after all of its loads; see checked-loads.h.
   SPDX-License-Identifier: GPL-3.0-or-later

   Each store gets a log, with an entry for each iteration of the loops around
   it.  A copy of those loops then plays the logs back, in the same order.  */

#include "analysis/alias.h"
#include "analysis/slice.h"
#include "loop/analysis/dependence.h"
#include "loop/guard/checked-loads.h"
#include "loop/guard/locals.h"
#include "scalar/strips.h"

enum
{
  LARGEST_LOG = 64 << 20, /* In bytes, for all stores together.  */
  GUESSED_TRIPS = 1024,   /* Of a loop whose bounds are yet to be loaded.  */
  /* Each log is cleared and read in full, whether its store ran or not.  */
  MAX_CONDITIONAL_STORES = 8
};

static bool
is_visible_store (const memory_access *a)
{
  return a->writes && a->array->kind != ARRAY_LOCAL;
}

/* Whether STORE's place follows from the counters of fixed loops alone.  */
static bool
can_replay (const nest *n, const memory_access *store)
{
  for (ir_node *up = ir_parent (store->node); up != n->version;
       up = ir_parent (up))
    if (ir_is_loop (up)
        && (!is_counted (up) || ir_is_inside (ir_lower (up), n->version)
            || ir_is_inside (ir_upper (up), n->version)))
      return false;
  if (store->array->kind != ARRAY_PLAIN || !store->offset)
    return false;
  POLY_FOR_EACH (term, store->offset)
  for (unsigned i = 0; i < term->degree; i++)
    if (ir_is_inside (term->atoms[i], n->version)
        && !ir_counted_loop (term->atoms[i]))
      return false;
  return true;
}

/* Whether LOAD may see what STORE has written.  */
static bool
may_read_back (nest *n, const memory_access *store, const memory_access *load)
{
  bool is_nearest = true;
  for (const ir_node *up = ir_parent (store->node);; up = ir_parent (up))
    {
      if (!ir_is_inside (load->node, up)
          || (!ir_is_loop (up) && up != n->version))
        continue;
      dependence_query how = up == n->version
                                 ? (dependence_query){ .within = up }
                                 : carried_by (up);
      bool follows = is_nearest && store->position < load->position;
      how.distances[0].least = !follows;
      if ((follows || up != n->version) && may_depend (n, store, load, how))
        return true;
      if (up == n->version)
        return false;
      is_nearest = false;
    }
}

static bool
is_conditional (const nest *n, const ir_node *node)
{
  const ir_node *up = ir_parent (node);
  return up != n->version && (up->op == IR_IF || is_conditional (n, up));
}

static const memory_access *
find_undeferrable (nest *n)
{
  unsigned conditional = 0;
  VEC_FOR_EACH (store, n->accesses)
    if (is_visible_store (*store))
      {
        conditional += is_conditional (n, (*store)->node);
        if (!can_replay (n, *store) || conditional > MAX_CONDITIONAL_STORES)
          return *store;
        VEC_FOR_EACH (load, n->accesses)
          if (!(*load)->writes && may_read_back (n, *store, *load))
            return *store;
      }
  return NULL;
}

/* The number of the iteration that NODE is in, among all of the loops around
   it.  MAP renames their counters; if it is null, gives how many there are. */
static ir_node *
emit_entry (const nest *n, ir_builder *b, const ir_node *node,
            const ir_map *map)
{
  const ir_node *up = ir_parent (node);
  if (up == n->version)
    return ir_i64 (b, !map);
  ir_node *outer = emit_entry (n, b, up, map);
  if (up->op != IR_FOR)
    return outer;
  if (!map)
    return ir_binary (b, IR_MUL, outer, emit_trip_count (b, up));
  ir_node *trips = ir_binary (b, IR_SUB, ir_upper (up), ir_lower (up));
  ir_node *done
      = ir_binary (b, IR_SUB, ir_mapped (map, ir_counter (up)), ir_lower (up));
  return ir_binary (b, IR_ADD, ir_binary (b, IR_MUL, outer, trips), done);
}

/* Memory for COUNT entries of BYTES each.  */
static ir_node *
new_log (ir_builder *b, ir_node *count, unsigned bytes)
{
  return IR_EMIT (b, IR_LOCAL, IR_PTR,
                  ir_binary_imm (b, IR_MUL, count, bytes));
}

/* Adds an empty copy of LOOP, and moves B into it.  */
static void
enter_copy (ir_builder *b, const ir_node *loop, ir_map *map)
{
  b->location = loop->location;
  ir_node *copy = ir_for (b, ir_lower (loop), ir_upper (loop), 1);
  ir_map_put (map, ir_counter (loop), ir_counter (copy));
  *b = ir_at_end (b->fn, ir_body (copy));
}

static void
enter_copies_around (const nest *n, ir_builder *b, const ir_node *node,
                     ir_map *map)
{
  const ir_node *up = ir_parent (node);
  if (up != n->version)
    enter_copies_around (n, b, up, map);
  if (up->op == IR_FOR)
    enter_copy (b, up, map);
}

/* A log of zeros, for whether STORE was made.  */
static ir_node *
new_ticks (const nest *n, ir_builder b, const ir_node *store, ir_node *count)
{
  ir_node *ticks = new_log (&b, count, 1);
  ir_map map = { .arena = n->arena };
  enter_copies_around (n, &b, store, &map);
  ir_store (&b, ir_index (&b, ticks, emit_entry (n, &b, store, &map), 1),
            ir_const (n->fn, IR_I8, 0));
  return ticks;
}

/* Makes STORE write to a log, and adds at REPLAY what reads that.  MAP renames
   the counters for there.  */
static void
log_store (nest *n, const memory_access *store, ir_builder replay,
           const ir_map *map)
{
  ir_node *node = store->node;
  ir_map same = { .arena = n->arena };
  ir_builder ahead = ir_before (n->fn, n->version),
             here = ir_before (n->fn, node),
             top = ir_before (n->fn, nest_body (n)->first);
  ir_node *count = emit_entry (n, &ahead, node, NULL);
  ir_node *values = new_log (&top, count, store->bytes);
  ir_node *written = emit_entry (n, &here, node, &same);
  ir_node *read = emit_entry (n, &replay, node, map);
  if (is_conditional (n, node))
    {
      ir_node *ticks = new_ticks (n, top, node, count);
      ir_store (&here, ir_index (&here, ticks, written, 1),
                ir_const (n->fn, IR_I8, 1));
      ir_node *tick
          = ir_load (&replay, IR_I8, ir_index (&replay, ticks, read, 1));
      replay = ir_at_end (
          n->fn,
          ir_if (&replay, ir_binary_imm (&replay, IR_NE, tick, 0))->blocks[0]);
    }
  ir_store (&here, ir_index (&here, values, written, store->bytes),
            ir_operand (node, 1));

  node->operands.items[1]
      = ir_load (&replay, ir_access_type (node),
                 ir_index (&replay, values, read, store->bytes));
  node->operands.items[0]
      = ir_binary (&replay, IR_PTRADD, store->base,
                   poly_emit (&replay, store->offset, map));
  ir_move_before (node, replay.before);
}

static bool
holds_visible_store (const nest *n, const ir_node *loop)
{
  VEC_FOR_EACH (a, n->accesses)
    if (is_visible_store (*a) && ir_is_inside ((*a)->node, loop))
      return true;
  return false;
}

/* Defers the stores from FIRST up to END.  */
static void
defer_in (nest *n, ir_node *first, const ir_node *end, ir_builder replay,
          ir_map *map)
{
  for (ir_node *node = first, *next; node != end; node = next)
    {
      next = node->next;
      const memory_access *a = nest_access (n, node);
      if (a && is_visible_store (a))
        log_store (n, a, replay, map);
      if (!node->blocks[0] || !holds_visible_store (n, node))
        continue;
      ir_builder inside = replay;
      if (node->op == IR_FOR)
        enter_copy (&inside, node, map);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        defer_in (n, node->blocks[i]->first, NULL, inside, map);
    }
}

void
defer_stores (nest *n)
{
  if (!n->failure)
    return;
  const memory_access *culprit = find_undeferrable (n);
  if (culprit)
    {
      nest_give_up (n, DAVIT_REASON_UNBOUNDED_ACCESS, culprit->node->location);
      return;
    }
  ir_builder b = ir_at_end (n->fn, nest_body (n));
  ir_node *replay = ir_if (&b, ir_bool (&b, true));
  ir_map map = { .arena = n->arena };
  defer_in (n, nest_body (n)->first, replay,
            ir_at_end (n->fn, replay->blocks[0]), &map);
  nest_record (n, DAVIT_STEP_DEFER_STORES, n->version, NULL);
  nest_tidy (n);
  nest_require (n, emit_locals_fit (n, nest_body (n), LARGEST_LOG),
                DAVIT_REASON_NO_SCRATCH, n->version->location);
}

/* About how many stores BLOCK makes, computed at B, which is ahead of SCOPE.
 */
static ir_node *
emit_store_count (ir_builder *b, const ir_block *block, const ir_node *scope)
{
  ir_node *count = ir_i64 (b, 0);
  IR_FOR_EACH_NODE (node, block)
    {
      ir_node *more = ir_i64 (b, node->op == IR_STORE
                                     && pointer_base (ir_operand (node, 0))->op
                                            != IR_LOCAL);
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        more = edit_folded (b, IR_ADD, 0, more,
                            emit_store_count (b, node->blocks[i], scope));
      if (node->op == IR_FOR && !ir_is_const (more, 0))
        more = ir_binary (b, IR_MUL, more,
                          ir_is_inside (ir_lower (node), scope)
                                  || ir_is_inside (ir_upper (node), scope)
                              ? ir_i64 (b, GUESSED_TRIPS)
                              : emit_trip_count (b, node));
      count = edit_folded (b, IR_ADD, 0, count, more);
    }
  return count;
}

ir_node *
strip_mine_for_logs (ir_function *fn, ir_node *loop)
{
  ir_builder b = ir_before (fn, loop);
  ir_node *stores = emit_store_count (&b, ir_body (loop), loop);
  return strip_mine (fn, loop, emit_strip_length (&b, stores));
}
