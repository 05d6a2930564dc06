/* What libdavit needs in order to weigh a nest against its transfers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/workload.h"

#include <stddef.h>

#include "abi/device.h"
#include "analysis/work.h"
#include "loop/analysis/estimate.h"
#include "loop/guard/guards.h"
#include "map/gpu/parallel.h"

ir_node *
emit_parallelism (nest *n, const ir_node *loop)
{
  bounder bd = nest_bounder (n);
  workload each = emit_workload (n, &bd, ir_body (loop), is_parallel);
  ir_node *width = ir_binary (&bd.b, IR_UDIV, each.work,
                              ir_binary_imm (&bd.b, IR_UMAX, each.depth, 1));
  return ir_binary (&bd.b, IR_MUL, width, emit_trips (&bd, loop));
}

/* Bounds, for a card whose watchdog ends a long launch.  They stop at
   DAVIT_ENDLESS_WORK.  */

static ir_node *
most_runs (bounder *bd, const ir_node *node)
{
  if (!ir_is_loop (node))
    return ir_i64 (&bd->b, 1);
  ir_node *most = emit_most_trips (bd, node);
  return most ? ir_binary_imm (&bd->b, IR_SMAX, most, 1)
              : ir_i64 (&bd->b, DAVIT_ENDLESS_WORK);
}

static void
add_capped (ir_builder *b, ir_node **total, ir_node *each, ir_node *times)
{
  ir_node *endless = ir_i64 (b, DAVIT_ENDLESS_WORK);
  ir_node *fits = ir_binary (b, IR_UDIV, endless, times);
  each = ir_binary (b, IR_UMIN, each, ir_binary_imm (b, IR_ADD, fits, 1));
  ir_node *sum
      = ir_binary (b, IR_ADD, *total, ir_binary (b, IR_MUL, each, times));
  *total = ir_binary (b, IR_UMIN, sum, endless);
}

/* Adds the most that NODE can take to *TOTAL.  */
static void
add_bound (nest *n, bounder *bd, const ir_node *node, workload *total)
{
  ir_builder *b = &bd->b;
  int64_t straight = straight_work (node->blocks[0])
                     + (node->blocks[1] ? straight_work (node->blocks[1]) : 0);
  workload each = { ir_i64 (b, straight), ir_i64 (b, straight), NULL };
  for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
    IR_FOR_EACH_NODE (inner, node->blocks[i])
      if (inner->blocks[0])
        add_bound (n, bd, inner, &each);
  ir_node *trips = most_runs (bd, node);
  add_capped (b, &total->work, each.work, trips);
  add_capped (b, &total->depth, each.depth,
              is_parallel (n, node) ? ir_i64 (b, 1) : trips);
}

/* Adds one run of each launch in BLOCK.  */
static void
bound_launches (nest *n, bounder *bd, const ir_block *block, workload *total)
{
  IR_FOR_EACH_NODE (node, block)
    if (!is_parallel (n, node) && holds_parallel_loop (n, node))
      for (unsigned i = 0; i < 2 && node->blocks[i]; i++)
        bound_launches (n, bd, node->blocks[i], total);
    else if (node->blocks[0])
      add_bound (n, bd, node, total);
}

static int64_t
double_percent (const nest *n)
{
  int64_t all = 1, doubles = 0;
  IR_FOR_EACH_NESTED (node, nest_body (n))
    if (!node->blocks[0] && node->op != IR_CONST)
      {
        all += work_of (node);
        if (node->type == IR_F64 && node->op != IR_LOAD)
          doubles += work_of (node);
      }
  return 100 * doubles / all;
}

ir_node *
describe_workload (nest *n)
{
  bounder bd = nest_bounder (n);
  ir_builder *b = &bd.b;
  workload total = emit_workload (n, &bd, nest_body (n), is_parallel);
  ir_node *record = IR_EMIT (b, IR_LOCAL, IR_PTR,
                             ir_i64 (b, sizeof (struct davit_workload)));
  set_field (b, record, offsetof (struct davit_workload, work), total.work);
  set_field (b, record, offsetof (struct davit_workload, depth), total.depth);
  set_field (b, record, offsetof (struct davit_workload, launches),
             ir_binary_imm (b, IR_SMAX, total.starts, 1));
  set_field (b, record, offsetof (struct davit_workload, double_percent),
             ir_i64 (b, double_percent (n)));
  workload most = { ir_i64 (b, 0), ir_i64 (b, 0), NULL };
  bound_launches (n, &bd, nest_body (n), &most);
  set_field (b, record, offsetof (struct davit_workload, most_work),
             most.work);
  set_field (b, record, offsetof (struct davit_workload, most_depth),
             most.depth);
  return record;
}
