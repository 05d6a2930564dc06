/* The words of the text form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "ir/syntax.h"

const char *
ir_element_name (ir_type type)
{
  return ir_element (type) < IR_SCALAR_COUNT ? ir_info (type)->name : "?";
}

const char *
ir_type_name (arena *memory, ir_type type)
{
  if (!ir_is_vector (type))
    return ir_element_name (type);
  return arena_printf (memory, "%sx%u", ir_element_name (type),
                       ir_lanes (type));
}

const char *
ir_flag_name (unsigned bit)
{
  static const char *const names[32] = {
#define IR_FLAG(id, bit, name) [bit] = (name),
#include "ir/flags.def"
#undef IR_FLAG
  };
  return bit < 32 ? names[bit] : NULL;
}

const char *
ir_imm_key (ir_op op)
{
  static const char *const keys[IR_OP_LIMIT]
      = { [IR_INPUT] = "slot",       [IR_OUTPUT] = "slot",
          [IR_LOAD] = "slot",        [IR_SPECULATIVE_LOAD] = "slot",
          [IR_EXTRACT] = "lane",     [IR_GATHER] = "scale",
          [IR_SCATTER] = "scale",    [IR_SCRATCH] = "buffer",
          [IR_DECLINE] = "reason",   [IR_NOTE] = "reason",
          [IR_PARAMETER] = "number", [IR_ATOMIC] = "op",
          [IR_SERVICE] = "member",   [IR_TRACE] = "event",
          [IR_MMA] = "form",         [IR_MULTIPLY_TILES] = "product",
          [IR_LAUNCH] = "threads",   [IR_GUARD] = "reason",
          [IR_SET_ERRNO] = "number", [IR_CHECKPOINT] = "number",
          [IR_RERUN] = "task" };
  return keys[op];
}

const char *
ir_attribute_key (ir_op op)
{
  switch (op)
    {
    case IR_FOR:
    case IR_WHILE:
      return "unroll";
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
      return "scope";
    case IR_CALL:
      return "writes";
    case IR_LAUNCH:
      return "min_blocks";
    default:
      return "bytes";
    }
}

const char *
ir_reason_key (ir_int code)
{
  static const char *const keys[] = {
#define DAVIT_REASON(id, code, key, cause, remedy) [code] = (key),
#include "abi/reasons.def"
#undef DAVIT_REASON
  };
  return (ir_uint)code < sizeof keys / sizeof *keys ? keys[code] : NULL;
}

ir_type
ir_implied_type (ir_op op, ir_type written, unsigned index)
{
  if (ir_ops[op].shape == IR_SHAPE_CONVERT
      || ir_ops[op].shape == IR_SHAPE_FLOAT_DOT)
    return IR_VOID;
  if (ir_ops[op].shape != IR_SHAPE_SPECIAL)
    return written;
  switch (op)
    {
    case IR_SELECT:
      return index ? written : IR_VOID;
    case IR_ASSUME:
      return written;
    case IR_PTRADD:
      return index ? ir_vector (IR_I64, ir_lanes (written)) : written;
    case IR_SPLAT:
    case IR_BUILD:
      return ir_element (written);
    case IR_LOCAL:
    case IR_SCRATCH:
      return IR_I64;
    default:
      return IR_VOID;
    }
}
