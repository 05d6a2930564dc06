/* Turning a nest into a sequence of launches.
   SPDX-License-Identifier: GPL-3.0-or-later

     for k                          for k
       a[k][k] = sqrt (a[k][k])       launch 1 { a[k][k] = sqrt (a[k][k]) }
       for i: a[i][k] /= a[k][k]      launch n { a[i][k] /= a[k][k] }

   Each stretch that touches memory between two parallel loops becomes a
   kernel of one thread.  The host waits only for values that steer it.  */

#include "map/gpu/sequence.h"

#include "analysis/slice.h"
#include "loop/guard/locals.h"
#include "map/gpu/kernel.h"
#include "map/gpu/launch.h"
#include "map/gpu/parallel.h"
#include "map/gpu/shares.h"
#include "target/gpu.h"

/* Neighbouring nodes that are to run as one thread.  */
typedef struct stretch
{
  ir_node *first, *last;
  node_set values;
  bool may_fail; /* It holds an assertion.  */
} stretch;

/* Adds to USED those of VALUES that NODE, or anything in it, uses.  */
static void
add_uses (const ir_node *node, const node_set *values, node_set *used)
{
  VEC_FOR_EACH (operand, node->operands)
    if (set_has (values, *operand))
      set_add (used, *operand);
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      add_uses (inner, values, used);
}

static ir_nodes
values_used_later (nest *n, const stretch *s)
{
  node_set used = { .arena = n->arena };
  for (const ir_node *node = s->last->next; node; node = node->next)
    add_uses (node, &s->values, &used);
  ir_nodes values = { 0 };
  for (ir_node *node = s->first; node != s->last->next; node = node->next)
    {
      if (set_has (&used, node))
        VEC_PUSH (n->arena, values, node);
      VEC_FOR_EACH (result, node->results)
        if (set_has (&used, *result))
          VEC_PUSH (n->arena, values, *result);
    }
  return values;
}

static void
launch_stretch (nest *n, stretch *s)
{
  if (!s->first)
    return;
  ir_nodes values = values_used_later (n, s);
  ir_node *records = export_values (n, s->first, s->last, &values);
  kernel k = open_kernel (n, s->first, ir_const (n->fn, IR_I64, 1), WARP);
  ir_builder b = in_kernel (&k);
  ir_block *alone = if_first_thread (&k, &b)->blocks[0];
  for (ir_node *end = s->last->next; k.launch->next != end;)
    ir_move_before (k.launch->next, alone->last);
  b = ir_at_end (n->fn, alone);
  for (unsigned i = 0; i < values.count; i++)
    store_record (&b, records, i, values.items[i]);
  widen_serial_loops (n, alone, (widening){ .depth = true });
  close_kernel (&k);
  *s = (stretch){ .values.arena = n->arena };
}

static bool
needs_device (nest *n, const stretch *s, const ir_node *node)
{
  unsigned traits = ir_nested_traits (node);
  node_set used = { .arena = n->arena };
  add_uses (node, &s->values, &used);
  return used.count || traits & (IR_READS | IR_WRITES | IR_EFFECT)
         || (s->may_fail && traits & IR_TRAPS);
}

static void
add_to_stretch (stretch *s, ir_node *node)
{
  s->first = s->first ? s->first : node;
  s->last = node;
  s->may_fail |= ir_nested_traits (node) & IR_EFFECT;
  set_add (&s->values, node);
  VEC_FOR_EACH (result, node->results)
    set_add (&s->values, *result);
}

/* Room is found for a `local' of any size.  */
static davit_reason
obstacle_in (const ir_node *node)
{
  return node->op == IR_LOCAL ? DAVIT_REASON_NONE : gpu_obstacle (node);
}

/* The host can work out a time step's `sin (t)', say.  */
static bool
can_stay_on_host (nest *n, const ir_node *node)
{
  for (const ir_node *up = ir_parent (node); up != n->version;
       up = ir_parent (up))
    if (ir_is_loop (up)
        && (is_parallel (n, up) || !holds_parallel_loop (n, up)))
      return false;
  return ir_traits (node) & IR_PURE;
}

obstacle
find_foreign_op (nest *n)
{
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (obstacle_in (node) && !can_stay_on_host (n, node))
      return (obstacle){ obstacle_in (node), node->location };
  return (obstacle){ 0 };
}

static bool
needs_host (nest *n, const ir_node *node)
{
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (obstacle_in (inner) || (inner->blocks[0] && needs_host (n, inner)))
        return true;
  return node->op == IR_YIELD || node->op == IR_LOCAL || obstacle_in (node)
         || holds_parallel_loop (n, node);
}

/* Whether the mapping has made NODE for the host.  */
static bool
is_finished (nest *n, const ir_node *node)
{
  return node->blocks[0]
         && (ir_holds_op (node, IR_SERVICE) || ir_holds_op (node, IR_LAUNCH))
         && !holds_parallel_loop (n, node);
}

static void
launch_from (nest *n, ir_node *first)
{
  stretch s = { .values.arena = n->arena };
  for (ir_node *node = first, *next; node; node = next)
    {
      next = node->next;
      bool is_launched = is_for_launch (n, node);
      if (is_finished (n, node))
        launch_stretch (n, &s);
      else if (is_launched || needs_host (n, node))
        {
          launch_stretch (n, &s);
          for (unsigned i = 0; !is_launched && i < 2 && node->blocks[i]; i++)
            launch_from (n, node->blocks[i]->first);
          if (is_launched)
            launch_loop (n, node);
        }
      else if (needs_device (n, &s, node))
        add_to_stretch (&s, node);
      else if (s.first)
        ir_move_before (node, s.first);
    }
}

void
launch_nest (nest *n, ir_node *first)
{
  /* A launch's memory is asked for before it starts.  */
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (node->op == IR_LOCAL && ir_operand (node, 0)->op != IR_CONST)
      node->operands.items[0] = emit_largest_size (n, node);
  launch_from (n, first);
}
