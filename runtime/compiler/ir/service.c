/* Calling on libdavit's services for a device.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/service.h"

#include "abi/reason.h"
#include "ir/make.h"

ir_node *
ir_service (ir_builder *b, size_t member, unsigned count,
            ir_node *const *arguments)
{
  ir_node *call = ir_emit (b, IR_SERVICE, IR_I64, count, arguments);
  call->imm = member;
  return call;
}

ir_node *
ir_checked_service (ir_builder *b, size_t member, unsigned count,
                    ir_node *const *arguments)
{
  ir_node *call = ir_service (b, member, count, arguments);
  ir_builder failed
      = in_arm (b, ir_if (b, ir_binary_imm (b, IR_EQ, call, 0)), 0);
  ir_emit (&failed, IR_DECLINE, IR_VOID, 0, NULL)->imm
      = DAVIT_REASON_GPU_FAILED;
  return call;
}
