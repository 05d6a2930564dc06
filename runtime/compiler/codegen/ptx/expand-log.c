/* Expanding what a kernel leaves for the host: messages, failed assertions,
   errno, and word that it gave up.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "codegen/ptx/expand.h"

static ir_node *
log_address (ir_function *fn, ir_node *launch)
{
  size_t member = offsetof (struct davit_device, log);
  ir_node *log = service_before (launch, member);
  ir_builder host = ir_before (fn, launch);
  return log ? log : ir_checked_service (&host, member, 0, NULL);
}

static void
write_record (ir_builder *b, ir_node *record, const ir_node *call,
              unsigned first)
{
  for (unsigned i = first; i < call->operands.count; i++)
    ir_store (b, make_offset (b, record, (int64_t)(i * sizeof (uint64_t))),
              edit_resized (b, IR_SEXT, IR_I64, ir_operand (call, i)));
}

static ir_node *
log_message (ir_builder *b, ir_node *log, const ir_node *call)
{
  ir_node *number = make_atomic (b, IR_ADD, log, ir_i64 (b, 1), NULL);
  ir_node *branch
      = ir_if (b, ir_binary_imm (b, IR_ULT, number, DAVIT_LOG_RECORDS));
  ir_builder then = in_arm (b, branch, 0);
  ir_node *records
      = make_offset (&then, log, offsetof (struct davit_log, records));
  write_record (
      &then,
      ir_index (&then, records, number, sizeof (struct davit_log_record)),
      call, 0);
  return branch;
}

/* The first thread to store the function has the record.  */
static ir_node *
log_failure (ir_builder *b, ir_node *log, const ir_node *call)
{
  ir_node *record = make_offset (b, log, offsetof (struct davit_log, fatal));
  ir_node *earlier = make_atomic (
      b, IR_EQ, record, make_bitcast (b, IR_I64, ir_operand (call, 0)),
      ir_i64 (b, 0));
  ir_builder then
      = in_arm (b, ir_if (b, ir_binary_imm (b, IR_EQ, earlier, 0)), 0);
  write_record (&then, record, call, 1);
  return make_instruction (b, "exit", IR_VOID, 0, NULL);
}

/* This displaces a failed assertion, which it may have caused.  */
static ir_node *
log_loss (ir_builder *b, ir_node *log)
{
  make_atomic (b, IR_STORE,
               make_offset (b, log, offsetof (struct davit_log, fatal)),
               ir_i64 (b, DAVIT_LOG_NEEDS_LIBM), NULL);
  return make_instruction (b, "exit", IR_VOID, 0, NULL);
}

ir_node *
ptx_expand_call (rewriter *r, ir_node *node)
{
  ir_builder *b = r->b;
  ir_node *launch = launch_around (node);
  ir_node *address = log_address (b->fn, launch);
  ir_builder host = ir_before (b->fn, launch);
  ir_node *log = make_bitcast (&host, IR_PTR, address);
  if (node->op == IR_DECLINE)
    return log_loss (b, log);
  if (node->op == IR_SET_ERRNO)
    return make_atomic (
        b, IR_SMAX, make_offset (b, log, offsetof (struct davit_log, error)),
        ir_const (b->fn, IR_I64, node->imm), NULL);
  ir_node *done = node->flags & IR_FATAL ? log_failure (b, log, node)
                                         : log_message (b, log, node);
  return node->type == IR_VOID ? done : ir_undef (b->fn, node->type);
}
