/* What libdavit needs in order to weigh a nest against its transfers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "map/gpu/workload.h"

#include <stddef.h>

#include "abi/device.h"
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
  return record;
}
