/* Tiles inside a loop whose rows are already lanes.
   SPDX-License-Identifier: GPL-3.0-or-later

     for i in lanes                    for i in lanes
       for j                             for j step 2
         for k: s += q[i][k] * x[j][k]     for k: t = q[i][k]
         ...                                 s0 += t * x[j][k]
                                             s1 += t * x[j + 1][k]

   A row at a time may hold several contractions, with other work between them,
   as attention does.  One sum of each waits for its own last addition.  */

#include "map/cpu/jam-sums.h"

#include "loop/transform/jam.h"
#include "map/vector/lanes.h"

enum
{
  MAX_COPIES = 4,
  MAX_NODES = 80,
  FEWEST_TERMS = 16
};

/* The loop that OUTER's body comes to first, if that and all before it only
   compute, from nothing that an earlier iteration leaves.  */
static ir_node *
leading_sum (nest *n, const ir_node *outer)
{
  ir_node *sum = ir_body (outer)->first;
  while (sum->next && !sum->blocks[0])
    sum = sum->next;
  if (!is_counted (sum) || !sum->results.count
      || ir_is_inside (ir_lower (sum), outer)
      || ir_is_inside (ir_upper (sum), outer))
    return NULL;
  for (ir_node *node = ir_body (outer)->first; node != sum->next;
       node = ir_next_nested (node, ir_body (outer)))
    {
      if (node->op == IR_LOAD
              ? is_written_within (n, nest_access (n, node), outer)
              : node != sum && node->op != IR_YIELD
                    && !ir_can_speculate (node))
        return NULL;
      VEC_FOR_EACH (operand, node->operands)
        if ((*operand)->op == IR_ARG && (*operand)->block == ir_body (outer)
            && *operand != ir_counter (outer))
          return NULL;
    }
  return sum;
}

static bool
shares_lanes (const lane_view *view, const ir_node *outer, const ir_node *sum)
{
  node_set own = varying_in (view->nest->arena, outer);
  IR_FOR_EACH_NODE (node, ir_body (sum))
    if (node->op == IR_LOAD && varies (view, node) && !set_has (&own, node))
      return true;
  return false;
}

/* How many iterations of OUTER fit their sums in half the registers.  */
static unsigned
count_copies (const lane_view *view, const ir_node *outer, const ir_node *sum,
              unsigned lanes)
{
  nest *n = view->nest;
  const cpu_target *target = &n->job->target;
  if (varies (view, outer) || varies (view, sum)
      || expected_trips (n, sum) < FEWEST_TERMS
      || most_trips (n, outer) < (ir_int)2 * MAX_COPIES
      || !shares_lanes (view, outer, sum))
    return 1;
  unsigned registers = 0;
  VEC_FOR_EACH (result, sum->results)
    registers
        += (ir_bytes ((*result)->type) * lanes + target->vector_bytes - 1)
           / target->vector_bytes;
  unsigned copies = target->vector_registers / 2 / registers;
  return copies < MAX_COPIES ? copies : MAX_COPIES;
}

void
jam_sums_in_lanes (nest *n, ir_node *loop, unsigned lanes)
{
  if (!jit_enabled (n->job, DAVIT_STEP_JAM_SUMS))
    return;
  ir_nodes loops = loops_in (n->arena, ir_body (loop));
  VEC_FOR_EACH (outer, loops)
    {
      ir_node *sum = is_counted (*outer) && node_count (*outer) <= MAX_NODES
                         ? leading_sum (n, *outer)
                         : NULL;
      if (!sum)
        continue;
      lane_view view = view_as_lanes (n, loop);
      unsigned copies = count_copies (&view, *outer, sum, lanes);
      if (copies < 2)
        continue;
      jam_up_to (n->fn, *outer, sum, copies);
      nest_record (n, DAVIT_STEP_JAM_SUMS, *outer,
                   arena_printf (n->arena, "%u sums at once", copies));
      nest_refresh (n);
    }
}
