/* What libdavit needs in order to weigh a nest against its transfers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/workload.h"

#include <stddef.h>

#include "abi/device.h"
#include "loop/analysis/estimate.h"
#include "loop/guard/guards.h"
#include "map/gpu/parallel.h"

typedef struct load
{
  ir_node *work, *depth, *launches;
} load;

static void
add_times (ir_builder *b, ir_node **total, ir_node *each, ir_node *times)
{
  *total = ir_binary (b, IR_ADD, *total, ir_binary (b, IR_MUL, each, times));
}

/* ON_HOST says that no loop around BLOCK is parallel.  */
static load
measure (nest *n, bounder *bd, const ir_block *block, bool on_host)
{
  ir_builder *b = &bd->b;
  int64_t straight = 0;
  IR_FOR_EACH_NODE (node, block)
    straight += operations_in (node);
  load total = { ir_i64 (b, straight), ir_i64 (b, straight), ir_i64 (b, 0) };
  ir_node *once = ir_i64 (b, 1);
  IR_FOR_EACH_NODE (node, block)
    for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
      {
        bool is_spread = is_parallel (n, node);
        load each = measure (n, bd, node->blocks[i], on_host && !is_spread);
        ir_node *trips = ir_is_loop (node) ? emit_trips (bd, node) : once;
        add_times (b, &total.work, each.work, trips);
        add_times (b, &total.depth, each.depth, is_spread ? once : trips);
        if (on_host)
          add_times (b, &total.launches, is_spread ? once : each.launches,
                     is_spread ? once : trips);
      }
  return total;
}

ir_node *
emit_parallelism (nest *n, const ir_node *loop)
{
  bounder bd = nest_bounder (n);
  load each = measure (n, &bd, ir_body (loop), false);
  ir_node *width = ir_binary (&bd.b, IR_UDIV, each.work,
                              ir_binary_imm (&bd.b, IR_UMAX, each.depth, 1));
  return ir_binary (&bd.b, IR_MUL, width, emit_trips (&bd, loop));
}

ir_node *
describe_workload (nest *n)
{
  bounder bd = nest_bounder (n);
  ir_builder *b = &bd.b;
  load total = measure (n, &bd, nest_body (n), true);
  ir_node *record = IR_EMIT (b, IR_LOCAL, IR_PTR,
                             ir_i64 (b, sizeof (struct davit_workload)));
  set_field (b, record, offsetof (struct davit_workload, work), total.work);
  set_field (b, record, offsetof (struct davit_workload, depth), total.depth);
  set_field (b, record, offsetof (struct davit_workload, launches),
             ir_binary_imm (b, IR_SMAX, total.launches, 1));
  return record;
}
