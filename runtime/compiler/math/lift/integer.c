/* What x86's instructions on general registers do.
   SPDX-License-Identifier: GPL-3.0-or-later

   A condition that compilers have no use for is left unknown.  */

#include <string.h>

#include "math/lift/machine.h"

static ir_type
result_type (const instruction *at)
{
  return ir_int_type (at->operands[0].size);
}

/* Conditions.  */

static void
forget_conditions (machine *m)
{
  memset (m->conditions, 0, sizeof m->conditions);
}

static void
test_result (machine *m, term *result)
{
  forget_conditions (m);
  m->conditions[IF_EQUAL] = term_binary_imm (m->graph, IR_EQ, result, 0);
  m->conditions[IF_SIGN] = term_binary_imm (m->graph, IR_SLT, result, 0);
}

/* Returns LEFT - RIGHT.  */
static term *
compare (machine *m, term *left, term *right)
{
  graph *g = m->graph;
  term *difference = term_binary (g, IR_SUB, left, right);
  test_result (m, difference);
  m->conditions[IF_EQUAL] = term_binary (g, IR_EQ, left, right);
  m->conditions[IF_BELOW] = term_binary (g, IR_ULT, left, right);
  m->conditions[IF_BELOW_OR_EQUAL] = term_binary (g, IR_ULE, left, right);
  m->conditions[IF_LESS] = term_binary (g, IR_SLT, left, right);
  m->conditions[IF_LESS_OR_EQUAL] = term_binary (g, IR_SLE, left, right);
  return difference;
}

/* After a bitwise op the conditions are those of a comparison with zero.  */
static term *
bitwise (machine *m, ir_op op, term *left, term *right)
{
  term *result = term_binary (m->graph, op, left, right);
  return compare (m, result,
                  result ? term_constant (m->graph, result->type, 0) : NULL);
}

/* Arithmetic.  */

static term *
shift (machine *m, ir_op op, term *value, term *count)
{
  graph *g = m->graph;
  if (!value || ir_bits (value->type) < 32)
    return NULL;
  return term_binary (g, op, value,
                      term_binary_imm (g, IR_AND,
                                       term_as (g, value->type, count),
                                       ir_bits (value->type) - 1));
}

/* A count of zero leaves the conditions alone.  */
static term *
shift_and_test (machine *m, ir_op op, term *value, term *count)
{
  term *result = shift (m, op, value, count);
  test_result (m, term_is_constant (count) && result != value ? result : NULL);
  return result;
}

static term *
add (machine *m, term *left, term *right)
{
  term *sum = term_binary (m->graph, IR_ADD, left, right);
  test_result (m, sum);
  m->conditions[IF_BELOW] = term_binary (m->graph, IR_ULT, sum, left);
  return sum;
}

/* LEFT OP RIGHT OP the carry.  */
static term *
with_carry (machine *m, const instruction *at, ir_op op, term *left,
            term *right)
{
  graph *g = m->graph;
  term *carry = term_as (g, result_type (at), m->conditions[IF_BELOW]);
  forget_conditions (m);
  return term_binary (g, op, term_binary (g, op, left, right), carry);
}

/* Tests bit number INDEX of VALUE, and returns the mask for it.  */
static term *
test_bit (machine *m, const instruction *at, term *value, term *index)
{
  graph *g = m->graph;
  term *mask
      = at->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER
            ? shift (m, IR_SHL, term_constant (g, result_type (at), 1), index)
            : NULL;
  forget_conditions (m);
  m->conditions[IF_BELOW] = term_not (
      g, term_binary_imm (g, IR_EQ, term_binary (g, IR_AND, value, mask), 0));
  return mask;
}

/* Whether it gives the same whatever its register holds.  */
static bool
cancels (const instruction *at)
{
  ZydisMnemonic name = at->decoded.mnemonic;
  return (name == ZYDIS_MNEMONIC_XOR || name == ZYDIS_MNEMONIC_SUB
          || name == ZYDIS_MNEMONIC_SBB)
         && at->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER
         && at->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER
         && at->operands[0].reg.value == at->operands[1].reg.value;
}

/* Puts in *RESULT what an instruction gives on its last two operands.  */
static bool
compute (machine *m, const instruction *at, term *left, term *right,
         term **result)
{
  graph *g = m->graph;
  ir_type type = result_type (at);
#define GIVES(name, value)                                                    \
  case ZYDIS_MNEMONIC_##name:                                                 \
    *result = (value);                                                        \
    return true
  switch (at->decoded.mnemonic)
    {
      GIVES (MOVZX, term_as (g, type, right));
      GIVES (MOVSX, term_convert (g, IR_SEXT, type, right));
      GIVES (MOVSXD, term_convert (g, IR_SEXT, type, right));
      GIVES (ADD, add (m, left, right));
      GIVES (SUB, compare (m, left, right));
      GIVES (NEG, compare (m, term_constant (g, type, 0), right));
      GIVES (ADC, with_carry (m, at, IR_ADD, left, right));
      GIVES (SBB, with_carry (m, at, IR_SUB, left, right));
      GIVES (IMUL,
             (forget_conditions (m), term_binary (g, IR_MUL, left, right)));
      GIVES (AND, bitwise (m, IR_AND, left, right));
      GIVES (ANDN, bitwise (m, IR_AND, term_not (g, left), right));
      GIVES (OR, bitwise (m, IR_OR, left, right));
      GIVES (XOR, bitwise (m, IR_XOR, left, right));
      GIVES (NOT, term_not (g, right));
      GIVES (SHL, shift_and_test (m, IR_SHL, left, right));
      GIVES (SHR, shift_and_test (m, IR_LSHR, left, right));
      GIVES (SAR, shift_and_test (m, IR_ASHR, left, right));
      GIVES (SHLX, shift (m, IR_SHL, left, right));
      GIVES (SHRX, shift (m, IR_LSHR, left, right));
      GIVES (SARX, shift (m, IR_ASHR, left, right));
      GIVES (BTS, term_binary (g, IR_OR, left, test_bit (m, at, left, right)));
      GIVES (BTC,
             term_binary (g, IR_XOR, left, test_bit (m, at, left, right)));
      GIVES (BTR, term_binary (g, IR_AND, left,
                               term_not (g, test_bit (m, at, left, right))));
    default:
      return false;
    }
#undef GIVES
}

static bool
execute_arithmetic (machine *m, const instruction *at)
{
  unsigned count = at->decoded.operand_count_visible;
  ZydisMnemonic name = at->decoded.mnemonic;
  if (!count || at->operands[0].size < 8 || at->operands[0].size > 64
      || (name == ZYDIS_MNEMONIC_IMUL && count == 1))
    return false;
  term *left = read_integer (m, at, count == 3),
       *right = read_integer (m, at, count - 1), *result;
  if (cancels (at))
    left = right = term_constant (m->graph, result_type (at), 0);

  if (name == ZYDIS_MNEMONIC_CMP)
    compare (m, left, right);
  else if (name == ZYDIS_MNEMONIC_TEST)
    bitwise (m, IR_AND, left, right);
  else if (name == ZYDIS_MNEMONIC_BT)
    test_bit (m, at, left, right);
  else
    return compute (m, at, left, right, &result)
           && write_integer (m, at, 0, result);
  return true;
}

/* Moves.  */

/* A whole register may hold two floats, or nothing that is known.  */
static bool
move (machine *m, const instruction *at, unsigned into, unsigned from)
{
  if (at->operands[into].size < 32)
    return write_integer (m, at, into, read_integer (m, at, from));
  contents value = read_operand (m, at, from);
  return write_operand (m, at, into, &value);
}

static bool
exchange (machine *m, const instruction *at)
{
  contents first = read_operand (m, at, 0);
  return at->operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER
         && at->operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER
         && at->operands[0].size >= 32 && move (m, at, 0, 1)
         && write_operand (m, at, 1, &first);
}

bool
execute_integer (machine *m, const instruction *at)
{
  graph *g = m->graph;
  contents value;
  if (at->decoded.meta.category == ZYDIS_CATEGORY_SETCC)
    return write_integer (m, at, 0,
                          term_as (g, IR_I8, tested_condition (m, at)));
  if (at->decoded.meta.category == ZYDIS_CATEGORY_CMOV)
    return move_if (m, at, tested_condition (m, at));
  switch (at->decoded.mnemonic)
    {
    case ZYDIS_MNEMONIC_NOP:
    case ZYDIS_MNEMONIC_ENDBR64:
      return true;
    case ZYDIS_MNEMONIC_MOV:
      return move (m, at, 0, 1);
    case ZYDIS_MNEMONIC_XCHG:
      return exchange (m, at);
    case ZYDIS_MNEMONIC_LEA:
      return at->operands[0].size >= 32
             && write_integer (m, at, 0, effective_address (m, at, 1));
    case ZYDIS_MNEMONIC_PUSH:
      value = read_operand (m, at, 0);
      return machine_push (m, &value);
    case ZYDIS_MNEMONIC_LEAVE:
      /* Its hidden operands are the memory, `rbp' and `rsp'.  */
      move (m, at, 2, 1);
      value = machine_pop (m);
      return write_operand (m, at, 1, &value);
    case ZYDIS_MNEMONIC_POP:
      value = machine_pop (m);
      return write_operand (m, at, 0, &value);
    case ZYDIS_MNEMONIC_CDQE:
      return write_integer (
          m, at, 0,
          term_convert (g, IR_SEXT, IR_I64, read_integer (m, at, 1)));
    case ZYDIS_MNEMONIC_CDQ:
    case ZYDIS_MNEMONIC_CQO:
      return write_integer (m, at, 0,
                            term_binary_imm (g, IR_ASHR,
                                             read_integer (m, at, 1),
                                             at->operands[1].size - 1));
    default:
      return execute_arithmetic (m, at);
    }
}
