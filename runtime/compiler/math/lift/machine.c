/* The registers and the stack of an x86-64, holding terms.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "math/lift/machine.h"

#include <string.h>

#define STACK_BOTTOM (UINT64_C (1) << 40)

enum
{
  RSP = 4,
  WORD_BYTES = 4,
  /* Where the stack protector's canary is, in the thread's own segment.  */
  CANARY_OFFSET = 0x28
};

/* Contents.  */

static term *
get_word (graph *g, word it)
{
  if (!it.is_high)
    return it.whole && ir_bits (it.whole->type) == 32
               ? it.whole
               : term_as (g, IR_I32, it.whole);
  return term_as (
      g, IR_I32,
      term_binary_imm (g, IR_LSHR, term_as (g, IR_I64, it.whole), 32));
}

static bool
is_one_term (const word *pair)
{
  return pair[0].whole && pair[0].whole == pair[1].whole && !pair[0].is_high
         && pair[1].is_high;
}

static term *
get_pair (graph *g, const word *pair)
{
  if (is_one_term (pair))
    return pair[0].whole;
  term *high = term_as (g, IR_I64, get_word (g, pair[1]));
  return term_binary (g, IR_OR, term_as (g, IR_I64, get_word (g, pair[0])),
                      term_binary_imm (g, IR_SHL, high, 32));
}

static void
set_pair (word *pair, term *value)
{
  pair[0] = (word){ value, false };
  pair[1] = (word){ value, true };
}

static bool
is_wide_pair (const word *pair)
{
  return is_one_term (pair) && !term_is_constant (pair->whole);
}

term *
get_element (graph *g, const contents *from, ir_type type, unsigned index)
{
  return term_as (g, type,
                  ir_bits (type) == 64
                      ? get_pair (g, from->words + (size_t)2 * index)
                      : get_word (g, from->words[index]));
}

void
set_element (contents *into, ir_type type, unsigned index, term *value)
{
  if (ir_bits (type) == 64)
    set_pair (into->words + (size_t)2 * index, value);
  else
    into->words[index] = (word){ value, false };
}

bool
is_wide_element (const contents *in, unsigned index)
{
  return is_wide_pair (in->words + (size_t)2 * index);
}

static contents
zeros (graph *g)
{
  contents all;
  for (unsigned i = 0; i < XMM_WORDS; i++)
    set_element (&all, IR_I32, i, term_constant (g, IR_I32, 0));
  return all;
}

/* Memory.  */

static unsigned
general_number (ZydisRegister name)
{
  return (unsigned)ZydisRegisterGetId (
      ZydisRegisterGetLargestEnclosing (ZYDIS_MACHINE_MODE_LONG_64, name));
}

/* The part of the address in operand AT that the register NAME gives.  */
static term *
address_part (machine *m, const instruction *at, ir_type type,
              ZydisRegister name)
{
  if (name == ZYDIS_REGISTER_NONE || name == ZYDIS_REGISTER_RIP)
    return term_constant (m->graph, type, name ? at->next : 0);
  return get_element (m->graph, &m->general[general_number (name)], type, 0);
}

term *
effective_address (machine *m, const instruction *at, unsigned number)
{
  graph *g = m->graph;
  const ZydisDecodedOperandMem *memory = &at->operands[number].mem;
  bool is_short
      = memory->type == ZYDIS_MEMOP_TYPE_AGEN && at->operands[0].size == 32;
  ir_type type = is_short ? IR_I32 : IR_I64;
  if (at->decoded.address_width != 64 || memory->segment == ZYDIS_REGISTER_FS
      || memory->segment == ZYDIS_REGISTER_GS)
    return NULL;
  term *scaled
      = term_binary_imm (g, IR_SHL, address_part (m, at, type, memory->index),
                         memory->scale ? __builtin_ctz (memory->scale) : 0);
  return term_binary_imm (
      g, IR_ADD,
      term_binary (g, IR_ADD, address_part (m, at, type, memory->base),
                   scaled),
      (uint64_t)memory->disp.value);
}

/* The words of the stack at ADDRESS, or null.  */
static word *
stack_words (machine *m, const term *address, unsigned bytes)
{
  struct davit_segment stack
      = { STACK_BOTTOM, (uint64_t)STACK_WORDS * WORD_BYTES };
  return term_is_constant (address) && bytes % WORD_BYTES == 0
                 && address->bits % WORD_BYTES == 0
                 && davit_segment_holds (stack, address->bits, bytes)
             ? &m->stack[(address->bits - STACK_BOTTOM) / WORD_BYTES]
             : NULL;
}

static contents
load (machine *m, term *address, unsigned bytes)
{
  graph *g = m->graph;
  contents found = zeros (g);
  const word *words = stack_words (m, address, bytes);
  /* Constants need not be aligned to more than a word.  */
  ir_type type = bytes < 8 || term_is_constant (address) ? IR_I32 : IR_I64;
  if (bytes < WORD_BYTES || bytes > sizeof found.words / sizeof (word) * 4)
    return (contents){ 0 };
  if (words)
    memcpy (found.words, words, bytes / WORD_BYTES * sizeof *words);
  for (unsigned i = 0; !words && i < bytes / ir_bytes (type); i++)
    set_element (&found, type, i,
                 term_load (g, type,
                            term_binary_imm (g, IR_ADD, address,
                                             (uint64_t)i * ir_bytes (type))));
  return found;
}

static bool
store (machine *m, const term *address, unsigned bytes, const contents *value)
{
  word *words = stack_words (m, address, bytes);
  if (words && bytes <= XMM_WORDS * WORD_BYTES)
    return memcpy (words, value->words, bytes / WORD_BYTES * sizeof *words);
  return false;
}

static term *
move_stack_pointer (machine *m, int64_t bytes)
{
  term *old = get_element (m->graph, &m->general[RSP], IR_I64, 0);
  term *moved = term_binary_imm (m->graph, IR_ADD, old, (uint64_t)bytes);
  set_element (&m->general[RSP], IR_I64, 0, moved);
  return bytes < 0 ? moved : old;
}

bool
machine_push (machine *m, const contents *value)
{
  return store (m, move_stack_pointer (m, -8), 8, value);
}

contents
machine_pop (machine *m)
{
  return load (m, move_stack_pointer (m, 8), 8);
}

/* Operands.  */

static bool
is_canary (const ZydisDecodedOperandMem *memory)
{
  return memory->segment == ZYDIS_REGISTER_FS && !memory->base
         && !memory->index && memory->disp.value == CANARY_OFFSET;
}

static bool
is_general (const ZydisDecodedOperand *operand)
{
  if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
    return false;
  ZydisRegisterClass kind = ZydisRegisterGetClass (operand->reg.value);
  return kind >= ZYDIS_REGCLASS_GPR8 && kind <= ZYDIS_REGCLASS_GPR64;
}

/* Where OPERAND is, if that is an XMM register.  */
static contents *
xmm_of (machine *m, const ZydisDecodedOperand *operand)
{
  unsigned number = operand->reg.value - ZYDIS_REGISTER_XMM0;
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && number < REGISTERS
             ? &m->xmm[number]
             : NULL;
}

contents
read_operand (machine *m, const instruction *at, unsigned number)
{
  const ZydisDecodedOperand *operand = &at->operands[number];
  contents found = zeros (m->graph);
  if (xmm_of (m, operand))
    return *xmm_of (m, operand);
  if (is_general (operand))
    memcpy (found.words, m->general[general_number (operand->reg.value)].words,
            (operand->size == 64 ? 2 : 1) * sizeof (word));
  else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
    set_element (&found, IR_I64, 0,
                 term_constant (m->graph, IR_I64, operand->imm.value.u));
  else if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
    return (contents){ 0 };
  else if (!is_canary (&operand->mem))
    return load (m, effective_address (m, at, number), operand->size / 8);
  return found;
}

bool
write_operand (machine *m, const instruction *at, unsigned number,
               const contents *value)
{
  const ZydisDecodedOperand *operand = &at->operands[number];
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
    return store (m, effective_address (m, at, number), operand->size / 8,
                  value);
  if (xmm_of (m, operand))
    *xmm_of (m, operand) = *value;
  if (!is_general (operand) || operand->size < 32)
    return xmm_of (m, operand);
  unsigned general = general_number (operand->reg.value);
  m->general[general] = zeros (m->graph);
  memcpy (m->general[general].words, value->words,
          operand->size / 32 * sizeof (word));
  m->bytes[general] = NULL;
  return true;
}

/* Where in its register a part begins: `ah' is the second byte.  */
static unsigned
first_bit (const ZydisDecodedOperand *operand)
{
  return is_general (operand) && operand->reg.value >= ZYDIS_REGISTER_AH
                 && operand->reg.value <= ZYDIS_REGISTER_BH
             ? 8
             : 0;
}

static term *
low_byte (const machine *m, unsigned general)
{
  return m->bytes[general]
             ? m->bytes[general]
             : get_element (m->graph, &m->general[general], IR_I8, 0);
}

term *
read_integer (machine *m, const instruction *at, unsigned number)
{
  graph *g = m->graph;
  const ZydisDecodedOperand *operand = &at->operands[number];
  /* An immediate has been extended to the size of what it goes with.  */
  unsigned bits = operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE
                      ? at->operands[0].size
                      : operand->size;
  if (bits < 8 || bits > 64)
    return NULL;
  if (bits == 8 && is_general (operand) && !first_bit (operand))
    return low_byte (m, general_number (operand->reg.value));
  contents found = read_operand (m, at, number);
  return term_as (
      g, ir_int_type (bits),
      term_binary_imm (g, IR_LSHR,
                       get_element (g, &found, bits < 64 ? IR_I32 : IR_I64, 0),
                       first_bit (operand)));
}

bool
write_integer (machine *m, const instruction *at, unsigned number, term *value)
{
  graph *g = m->graph;
  const ZydisDecodedOperand *operand = &at->operands[number];
  contents written = zeros (g);
  if (operand->size >= 32 || !is_general (operand))
    {
      set_element (&written, operand->size < 64 ? IR_I32 : IR_I64, 0, value);
      return write_operand (m, at, number, &written);
    }
  unsigned general = general_number (operand->reg.value),
           first = first_bit (operand);
  contents *whole = &m->general[general];
  term *kept
      = term_binary_imm (g, IR_AND, get_element (g, whole, IR_I32, 0),
                         ~(all_ones (ir_int_type (operand->size)) << first));
  term *part = term_binary_imm (g, IR_SHL, term_as (g, IR_I32, value), first);
  set_element (whole, IR_I32, 0, term_binary (g, IR_OR, kept, part));
  if (!first)
    m->bytes[general] = term_as (g, IR_I8, value);
  return true;
}

bool
move_if (machine *m, const instruction *at, term *condition)
{
  const ZydisDecodedOperand *from = &at->operands[1];
  unsigned into = general_number (at->operands[0].reg.value);
  term *byte
      = is_general (from)
            ? term_select (m->graph, condition,
                           low_byte (m, general_number (from->reg.value)),
                           low_byte (m, into))
            : NULL;
  bool is_written = write_integer (m, at, 0,
                                   term_select (m->graph, condition,
                                                read_integer (m, at, 1),
                                                read_integer (m, at, 0)));
  m->bytes[into] = byte;
  return is_written;
}

term *
tested_condition (machine *m, const instruction *at)
{
  unsigned code = at->decoded.opcode % (2 * CONDITIONS);
  term *condition = m->conditions[code / 2];
  return code % 2 ? term_not (m->graph, condition) : condition;
}

/* Whole machines.  */

void
machine_start (machine *m, graph *g, ir_type type, unsigned count)
{
  *m = (machine){ .graph = g };
  /* A variable that one path leaves unset must not spoil the join.  */
  for (unsigned i = 0; i < REGISTERS; i++)
    m->general[i] = m->xmm[i] = zeros (g);
  for (unsigned i = 0; i < STACK_WORDS; i++)
    m->stack[i] = m->xmm->words[0];
  /* The call has pushed its return address.  */
  set_element (
      &m->general[RSP], IR_I64, 0,
      term_constant (g, IR_I64,
                     STACK_BOTTOM + (uint64_t)STACK_WORDS * WORD_BYTES - 8));
  for (unsigned i = 0; i < count; i++)
    set_element (&m->xmm[i], type, 0, term_input (g, type, i));
}

static bool
is_same_word (word one, word other)
{
  return one.whole == other.whole && one.is_high == other.is_high;
}

static void
merge_words (graph *g, word *into, term *condition, const word *other,
             unsigned count)
{
  for (; count; into += 2, other += 2, count -= 2)
    {
      if (is_same_word (into[0], other[0]) && is_same_word (into[1], other[1]))
        continue;
      term *wide = is_wide_pair (into) || is_wide_pair (other) ? term_select (
                       g, condition, get_pair (g, other), get_pair (g, into))
                                                               : NULL;
      if (wide)
        set_pair (into, wide);
      for (unsigned i = 0; !wide && i < 2; i++)
        into[i] = (word){ .whole
                          = term_select (g, condition, get_word (g, other[i]),
                                         get_word (g, into[i])) };
    }
}

void
machine_merge (machine *m, term *condition, const machine *other)
{
  graph *g = m->graph;
  for (unsigned i = 0; i < REGISTERS; i++)
    {
      if (m->bytes[i] || other->bytes[i])
        m->bytes[i]
            = term_select (g, condition, low_byte (other, i), low_byte (m, i));
      merge_words (g, m->general[i].words, condition, other->general[i].words,
                   2);
      merge_words (g, m->xmm[i].words, condition, other->xmm[i].words,
                   XMM_WORDS);
    }
  for (unsigned i = 0; i < CONDITIONS; i++)
    m->conditions[i]
        = term_select (g, condition, other->conditions[i], m->conditions[i]);
  merge_words (g, m->stack, condition, other->stack, STACK_WORDS);
}
