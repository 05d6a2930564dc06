/* Computing afresh what a loop remembers of its last few iterations.
   SPDX-License-Identifier: GPL-3.0-or-later

       for i in [0, n)                  the body, for i = 0
         y[i] = x[i] − previous         for i in [1, n)
         previous = x[i]                  y[i] = x[i] − x[i − 1]

   A delay line, or a flag for the last character, then no longer orders the
   iterations.  */

#include "analysis/slice.h"
#include "loop/analysis/loop-dependences.h"
#include "loop/analysis/reduction.h"
#include "loop/transform/partition.h"
#include "loop/transform/transform.h"
#include "target/cycles.h"

enum
{
  LONGEST_DELAY = 16,
  /* What computing one value again may cost.  */
  MAX_CYCLES = 16
};

/* A carried value.  */
typedef struct delay
{
  node_set slice; /* Of its next value, short of the loop's arguments.  */
  unsigned span;  /* The earlier iterations that it depends on; 0 if all.  */
} delay;

static bool
can_recompute (nest *n, const ir_node *loop, const node_set *slice)
{
  double cycles = 0;
  IR_FOR_EACH_NESTED (node, ir_body (loop))
    if (set_has (slice, node))
      {
        if (node->op == IR_LOAD
                ? is_written_within (n, nest_access (n, node), loop)
                : !(ir_traits (node) & IR_PURE) && node->op != IR_IF)
          return false;
        cycles += scalar_cycles (node);
      }
  return cycles <= MAX_CYCLES;
}

/* The span of value INDEX, as far as those of ALL are known.  */
static unsigned
find_span (nest *n, const ir_node *loop, const delay *all, unsigned index)
{
  node_set uses = { .arena = n->arena };
  add_slice (&uses, *ir_next (loop, index), loop);
  unsigned longest = 0;
  for (unsigned i = 0; i < loop->results.count; i++)
    if (set_has (&uses, ir_carried (loop, i)))
      {
        if (!all[i].span)
          return 0;
        longest = all[i].span > longest ? all[i].span : longest;
      }
  return longest < LONGEST_DELAY && can_recompute (n, loop, &all[index].slice)
             ? longest + 1
             : 0;
}

static delay *
find_delays (nest *n, const ir_node *loop)
{
  unsigned count = loop->results.count;
  delay *all = ARENA_ARRAY (n->arena, delay, count);
  for (unsigned i = 0; i < count; i++)
    {
      all[i] = (delay){ .slice.arena = n->arena };
      VEC_FOR_EACH (arg, ir_body (loop)->args)
        set_add (&all[i].slice, *arg);
      add_slice (&all[i].slice, *ir_next (loop, i), loop);
    }
  for (bool changed = true; changed;)
    {
      changed = false;
      for (unsigned i = 0; i < count; i++)
        if (!all[i].span)
          changed |= (all[i].span = find_span (n, loop, all, i)) > 0;
    }
  return all;
}

/* The longest span of the values that order the iterations; 0 if there are
   none, or if one of them would stay.  */
static unsigned
span_needed (nest *n, const ir_node *loop, const delay *all)
{
  carry_list carried = classify_carried (n->fn, loop);
  unsigned longest = 0;
  for (unsigned i = 0; i < carried.count; i++)
    if (carry_obstacle (&carried.items[i]))
      {
        if (!all[i].span)
          return 0;
        longest = all[i].span > longest ? all[i].span : longest;
      }
  return longest;
}

/* Runs the last SPAN iterations again at the top of the body, for just the
   values that forget within that many.  Returns what those then are.  */
static ir_node **
replay (nest *n, const ir_node *loop, const delay *all, unsigned span)
{
  ir_builder b = ir_before (n->fn, ir_body (loop)->first);
  unsigned count = loop->results.count;
  ir_node **state = ARENA_ARRAY (n->arena, ir_node *, count);
  for (unsigned done = 0; done < span; done++)
    {
      ir_map map = { .arena = n->arena };
      ir_node *earlier
          = ir_binary_imm (&b, IR_SUB, ir_counter (loop), span - done);
      earlier->flags = IR_NSW;
      ir_map_put (&map, ir_counter (loop), earlier);
      for (unsigned i = 0; i < count; i++)
        if (all[i].span && all[i].span <= done)
          ir_map_put (&map, ir_carried (loop, i), state[i]);
      for (unsigned i = 0; i < count; i++)
        if (all[i].span && all[i].span <= done + 1)
          {
            clone_slice (&b, ir_body (loop), &all[i].slice, &map);
            state[i] = ir_mapped (&map, *ir_next (loop, i));
          }
    }
  return state;
}

static void
forget (nest *n, ir_node *loop, const delay *all, unsigned span)
{
  peel_iterations (n->fn, loop, span);
  ir_node **state = replay (n, loop, all, span);
  for (unsigned i = 0; i < loop->results.count; i++)
    if (all[i].span && all[i].span <= span)
      ir_replace (ir_carried (loop, i), state[i]);
}

static bool
recompute_in (nest *n, ir_node *loop)
{
  if (!is_counted (loop) || !carried_obstacle (n, loop).reason
      || range_of (n->algebra.ranges, ir_lower (loop)).upper
             > INT64_MAX - LONGEST_DELAY)
    return false;
  const delay *all = find_delays (n, loop);
  unsigned span = span_needed (n, loop, all);
  if (!span || loop_dependences (n, loop)->obstacle.reason)
    return false;
  forget (n, loop, all, span);
  return true;
}

void
rematerialise_delays (nest *n)
{
  IR_FOR_EACH_NESTED (loop, nest_body (n))
    if (loop->op == IR_FOR && recompute_in (n, loop))
      {
        nest_refresh (n);
        nest_record (n, DAVIT_STEP_REMATERIALISE, loop, "rematerialised");
      }
}
