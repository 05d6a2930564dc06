/* Writing one op as PTX.  The passes have left only those that are one
   instruction, or a move of each part.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <inttypes.h>

#include "codegen/ptx/emit.h"

/* Opcodes that the width of the first operand completes.  A float's rounding
   is always stated, as ptxas may fuse those that have none.  */
static const char *const opcodes[IR_OP_LIMIT] = {
  [IR_ADD] = "add.s",      [IR_PTRADD] = "add.s",  [IR_SUB] = "sub.s",
  [IR_MUL] = "mul.lo.s",   [IR_SDIV] = "div.s",    [IR_UDIV] = "div.u",
  [IR_SREM] = "rem.s",     [IR_UREM] = "rem.u",    [IR_SMULH] = "mul.hi.s",
  [IR_UMULH] = "mul.hi.u", [IR_AND] = "and.b",     [IR_OR] = "or.b",
  [IR_XOR] = "xor.b",      [IR_SHL] = "shl.b",     [IR_LSHR] = "shr.u",
  [IR_ASHR] = "shr.s",     [IR_SMIN] = "min.s",    [IR_SMAX] = "max.s",
  [IR_UMIN] = "min.u",     [IR_UMAX] = "max.u",    [IR_ABS] = "abs.s",
  [IR_EQ] = "setp.eq.s",   [IR_NE] = "setp.ne.s",  [IR_SLT] = "setp.lt.s",
  [IR_SLE] = "setp.le.s",  [IR_ULT] = "setp.lt.u", [IR_ULE] = "setp.le.u",
  [IR_FADD] = "add.rn.f",  [IR_FSUB] = "sub.rn.f", [IR_FMUL] = "mul.rn.f",
  [IR_FDIV] = "div.rn.f",  [IR_FMIN] = "min.f",    [IR_FMAX] = "max.f",
  [IR_FNEG] = "neg.f",     [IR_FABS] = "abs.f",    [IR_SQRT] = "sqrt.rn.f",
  [IR_FMA] = "fma.rn.f",   [IR_FEQ] = "setp.eq.f", [IR_FNE] = "setp.neu.f",
  [IR_FLT] = "setp.lt.f",  [IR_FLE] = "setp.le.f", [IR_FUNORD] = "setp.nan.f",
};

/* What `cvt' does for an op: its rounding and the kind of its result, and
   then the kind of its operand.  */
static const struct
{
  const char *to, *from;
} conversions[IR_OP_LIMIT] = {
  [IR_FLOOR] = { "rmi.f", "f" },  [IR_CEIL] = { "rpi.f", "f" },
  [IR_FTRUNC] = { "rzi.f", "f" }, [IR_RINT] = { "rni.f", "f" },
  [IR_SEXT] = { "s", "s" },       [IR_ZEXT] = { "u", "u" },
  [IR_TRUNC] = { "u", "u" },      [IR_SITOF] = { "rn.f", "s" },
  [IR_UITOF] = { "rn.f", "u" },   [IR_FCONVERT] = { "rn.f", "f" },
};

static const char *const atomics[IR_OP_LIMIT] = {
  [IR_ADD] = "add.u",  [IR_AND] = "and.b",    [IR_OR] = "or.b",
  [IR_XOR] = "xor.b",  [IR_SMIN] = "min.s",   [IR_SMAX] = "max.s",
  [IR_UMIN] = "min.u", [IR_UMAX] = "max.u",   [IR_FADD] = "add.f",
  [IR_EQ] = "cas.b",   [IR_STORE] = "exch.b",
};

static const char *const space_names[] = { [SPACE_GENERIC] = "",
                                           [SPACE_GLOBAL] = ".global",
                                           [SPACE_SHARED] = ".shared",
                                           [SPACE_LOCAL] = ".local" };

static const char *
name (entry_writer *w, ir_node *value)
{
  return part_name (w, value, 0);
}

static const char *
operand (entry_writer *w, const ir_node *node, unsigned index)
{
  return name (w, ir_operand (node, index));
}

static unsigned
register_bits (ir_type type)
{
  return ir_is_int (type) && ir_bits (type) < 32 ? 32 : ir_bits (type);
}

/* OPCODE with the result of NODE, and then its operands.  */
static void
write_plain (entry_writer *w, const char *opcode, ir_node *node)
{
  const char *line = opcode, *separator = " ";
  for (int i = node->type == IR_VOID ? 0 : -1; i < (int)node->operands.count;
       i++, separator = ", ")
    line = arena_printf (w->arena, "%s%s%s", line, separator,
                         i < 0 ? name (w, node) : operand (w, node, i));
  put (w, "%s", line);
}

static void
write_regular (entry_writer *w, ir_node *node)
{
  ir_type type = ir_operand (node, 0)->type;
  if (type == IR_BOOL && negated_operand (node))
    put (w, "not.pred %s, %s", name (w, node),
         name (w, negated_operand (node)));
  else if (type == IR_BOOL)
    write_plain (w, arena_printf (w->arena, "%s.pred", ir_ops[node->op].name),
                 node);
  else
    write_plain (w,
                 arena_printf (w->arena, "%s%u", opcodes[node->op],
                               register_bits (type)),
                 node);
}

/* Whether the register of the operand of NODE holds its result already.  */
static bool
changes_nothing (const entry_writer *w, const ir_node *node)
{
  const ir_node *from = ir_operand (node, 0);
  if (node->op == IR_TRUNC)
    return from->type != IR_I64;
  ir_op done = ir_map_get (&w->signed_loads, from) ? IR_SEXT : IR_ZEXT;
  return node->op == done && node->type != IR_I64 && from->op == IR_LOAD
         && launch_around (from);
}

static void
write_conversion (entry_writer *w, ir_node *node)
{
  ir_type from = ir_operand (node, 0)->type;
  unsigned bits = register_bits (node->type);
  bool is_exact = node->op == IR_FCONVERT && bits > ir_bits (from);
  if (from == IR_BOOL)
    put (w, "selp.b%u %s, %d, 0, %s", bits, name (w, node),
         node->op == IR_SEXT ? -1 : 1, operand (w, node, 0));
  else if (changes_nothing (w, node))
    copy_part (w, node, 0, ir_operand (node, 0), 0);
  else
    write_plain (w,
                 arena_printf (w->arena, "cvt.%s%u.%s%u",
                               is_exact ? "f" : conversions[node->op].to, bits,
                               conversions[node->op].from, ir_bits (from)),
                 node);
}

static void
write_select (entry_writer *w, ir_node *node)
{
  for (unsigned i = 0; i < part_count (node->type); i++)
    {
      const char *to = part_name (w, node, i);
      const char *if_true = part_name (w, ir_operand (node, 1), i);
      const char *if_false = part_name (w, ir_operand (node, 2), i);
      put (w, "selp.%s %s, %s, %s, %s", register_type (node->type), to,
           if_true, if_false, operand (w, node, 0));
    }
}

static void
write_bitcast (entry_writer *w, ir_node *node)
{
  ir_type from = ir_operand (node, 0)->type;
  if (ir_is_float (node->type) == ir_is_float (from))
    for (unsigned i = 0; i < part_count (node->type); i++)
      copy_part (w, node, i, ir_operand (node, 0), i);
  else if (ir_bits (from) == 16)
    write_plain (w, from == IR_F16 ? "cvt.u32.u16" : "cvt.u16.u32", node);
  else
    write_plain (w, ir_bits (from) == 32 ? "mov.b32" : "mov.b64", node);
}

/* Memory.  */

ir_node *
address_base (ir_node *pointer, int32_t *offset)
{
  int32_t sum = 0;
  for (*offset = 0;
       pointer->op == IR_PTRADD && ir_operand (pointer, 1)->op == IR_CONST
       && !__builtin_add_overflow (sum, ir_operand (pointer, 1)->imm, &sum);
       pointer = ir_operand (pointer, 0))
    *offset = sum;
  return pointer;
}

static const char *
address (entry_writer *w, const ir_node *access)
{
  int32_t offset;
  const char *base = name (w, address_base (ir_operand (access, 0), &offset));
  return offset ? arena_printf (w->arena, "[%s+%" PRId32 "]", base, offset)
                : arena_printf (w->arena, "[%s]", base);
}

/* Some instructions take no constants in a list.  */
static const char *
listed_part (entry_writer *w, ir_node *value, unsigned index)
{
  const char *part = part_name (w, value, index);
  if (*part == '%')
    return part;
  const char *copy = new_register (w, value->type);
  put (w, "mov.%s %s, %s", register_type (value->type), copy, part);
  return copy;
}

static const char *
all_parts (entry_writer *w, ir_node *value)
{
  const char *list = listed_part (w, value, 0);
  for (unsigned i = 1; i < part_count (value->type); i++)
    list = arena_printf (w->arena, "%s, %s", list, listed_part (w, value, i));
  return part_count (value->type) > 1 ? arena_printf (w->arena, "{%s}", list)
                                      : list;
}

static const char *
memory_type (entry_writer *w, const ir_node *access)
{
  static const char *const vectors[] = { [1] = "", [2] = ".v2", [4] = ".v4" };
  ir_type type = ir_access_type (access), part = part_type (type);
  char kind = ir_is_float (part)
                  ? (part == IR_F16 ? 'b' : 'f')
                  : (ir_map_get (&w->signed_loads, access) ? 's' : 'u');
  return arena_printf (w->arena, "%s.%c%u", vectors[part_count (type)], kind,
                       ir_bits (part));
}

static void
write_access (entry_writer *w, ir_node *node)
{
  address_space space = space_of (w->spaces, ir_operand (node, 0));
  const char *type = memory_type (w, node);
  const char *place = address (w, node);
  if (node->op == IR_STORE)
    put (w, "st%s%s %s, %s", space_names[space], type, place,
         all_parts (w, ir_operand (node, 1)));
  else
    put (w, "ld%s%s%s %s, %s", space_names[space],
         space == SPACE_GLOBAL && node->flags & IR_READONLY ? ".nc" : "", type,
         all_parts (w, node), place);
}

static void
write_mma (entry_writer *w, ir_node *node)
{
  static const char *const instructions[] = {
#define DAVIT_MMA(left, right, instruction) instruction,
#include "abi/mma.def"
#undef DAVIT_MMA
  };
  const char *left = all_parts (w, ir_operand (node, 0)),
             *right = all_parts (w, ir_operand (node, 1)),
             *sums = all_parts (w, ir_operand (node, 2));
  put (w, *left == '{' ? "%s %s, %s, %s, %s" : "%s %s, {%s}, {%s}, %s",
       instructions[node->imm], all_parts (w, node), left, right, sums);
}

static void
write_atomic (entry_writer *w, ir_node *node)
{
  ir_node *pointer = ir_operand (node, 0);
  const char *space = space_names[space_of (w->spaces, pointer)];
  if (may_be_local (w->spaces, pointer))
    w->refused = node;
  if (node->imm == IR_LOAD)
    {
      const char *place = address (w, node);
      put (w, "ld.relaxed.gpu%s%s %s, %s", space, memory_type (w, node),
           name (w, node), place);
      return;
    }
  const char *place = address (w, node), *values = operand (w, node, 1);
  if (node->imm == IR_EQ)
    values = arena_printf (w->arena, "%s, %s", operand (w, node, 2), values);
  put (w, "atom%s.%s%u %s, %s, %s", space,
       atomics[ir_is_float (node->type) ? IR_FADD : node->imm],
       ir_bits (node->type), name (w, node), place, values);
}

static void
write_variable (entry_writer *w, ir_node *node)
{
  bool is_shared = node->op == IR_SHARED;
  uint64_t bytes
      = is_shared ? node->bytes : (uint64_t)ir_operand (node, 0)->imm;
  bytes = bytes ? (bytes + 15) / 16 * 16 : 16;
  *(is_shared ? &w->shared_bytes : &w->local_bytes) += bytes;
  const char *space = ir_ops[node->op].name;
  unsigned number = w->variables.count;
  VEC_PUSH (w->arena, w->variables,
            arena_printf (w->arena, "  .%s .align 16 .b8 %s%u[%" PRIu64 "];",
                          space, space, number, bytes));
  put (w, "mov.u64 %s, %s%u", name (w, node), space, number);
  if (space_of (w->spaces, node) == SPACE_GENERIC)
    put (w, "cvta.%s.u64 %s, %s", space, name (w, node), name (w, node));
}

static void
write_exchange (entry_writer *w, ir_node *node)
{
  const char *value = listed_part (w, ir_operand (node, 0), 0);
  const char *lane = operand (w, node, 1);
  put (w, "shfl.sync.idx.b32 %s, %s, %s, 31, 0xffffffff", name (w, node),
       value, lane);
}

void
write_operation (entry_writer *w, ir_node *node)
{
  switch (node->op)
    {
    case IR_SELECT:
      write_select (w, node);
      break;
    case IR_BITCAST:
      write_bitcast (w, node);
      break;
    case IR_BUILD:
      for (unsigned i = 0; i < part_count (node->type); i++)
        copy_part (w, node, i, ir_operand (node, i), 0);
      break;
    case IR_EXTRACT:
      copy_part (w, node, 0, ir_operand (node, 0), (unsigned)node->imm);
      break;
    case IR_LOAD:
    case IR_STORE:
      write_access (w, node);
      break;
    case IR_ATOMIC:
      write_atomic (w, node);
      break;
    case IR_LOCAL:
    case IR_SHARED:
      write_variable (w, node);
      break;
    case IR_BARRIER:
      put (w, "bar.sync 0");
      break;
    case IR_MMA:
      write_mma (w, node);
      break;
    case IR_EXCHANGE:
      write_exchange (w, node);
      break;
    case IR_MACHINE:
    case IR_MACHINE_STORE:
      if (*node->name == '%')
        put (w, "mov.u32 %s, %s", name (w, node), node->name);
      else
        write_plain (w, node->name, node);
      break;
    default:
      if (conversions[node->op].to)
        write_conversion (w, node);
      else if (opcodes[node->op])
        write_regular (w, node);
      else if (node->op != IR_NOTE)
        w->refused = node;
    }
}
