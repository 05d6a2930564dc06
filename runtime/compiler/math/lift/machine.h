/* The registers and the stack of an x86-64, holding terms.
   SPDX-License-Identifier: GPL-3.0-or-later

   Addresses are offsets from libm's base, so no term depends on where that is
   loaded.  The stack lies far above them.  */

#ifndef DAVIT_MATH_LIFT_MACHINE_H
#define DAVIT_MATH_LIFT_MACHINE_H

#include <Zydis/Zydis.h>

#include "math/lift/term.h"

enum
{
  REGISTERS = 16,
  XMM_WORDS = 4,
  STACK_WORDS = 256
};

/* The conditions of `jcc', by their codes.  Each odd one negates these.  */
enum
{
  IF_OVERFLOW,
  IF_BELOW,
  IF_EQUAL,
  IF_BELOW_OR_EQUAL,
  IF_SIGN,
  IF_PARITY,
  IF_LESS,
  IF_LESS_OR_EQUAL,
  CONDITIONS
};

/* Four bytes: all of a term, or half of one.  */
typedef struct word
{
  term *whole;
  bool is_high;
} word;

/* What an operand holds.  */
typedef struct contents
{
  word words[XMM_WORDS];
} contents;

typedef struct machine
{
  graph *graph;
  contents general[REGISTERS], xmm[REGISTERS];
  /* The low byte of a general register, if that was written last.  */
  term *bytes[REGISTERS];
  term *conditions[CONDITIONS];
  word stack[STACK_WORDS];
} machine;

typedef struct instruction
{
  uint64_t next; /* The address that follows it.  */
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} instruction;

/* The machine as a function of COUNT arguments of TYPE finds it.  */
void machine_start (machine *, graph *, ir_type type, unsigned count);

/* Makes M hold what OTHER does wherever CONDITION is true.  */
void machine_merge (machine *m, term *condition, const machine *other);

/* Element INDEX of some contents, as if they were an array of TYPE.  */
term *get_element (graph *, const contents *, ir_type type, unsigned index);
void set_element (contents *, ir_type type, unsigned index, term *value);

/* Whether the 64 bits number INDEX are one term, and better kept so.  */
bool is_wide_element (const contents *, unsigned index);

/* Memory is padded with zeros.  A write fails unless it is to a register or
   the stack.  */
contents read_operand (machine *, const instruction *, unsigned number);
bool write_operand (machine *, const instruction *, unsigned number,
                    const contents *);

/* The same, as an integer of the operand's size.  */
term *read_integer (machine *, const instruction *, unsigned number);
bool write_integer (machine *, const instruction *, unsigned number, term *);

term *effective_address (machine *, const instruction *, unsigned number);

/* `cmovcc'.  Often only the low bytes are known, from a `setcc'.  */
bool move_if (machine *, const instruction *, term *condition);

/* These move the stack pointer.  */
bool machine_push (machine *, const contents *);
contents machine_pop (machine *);

/* That of a `jcc', `setcc' or `cmovcc'.  */
term *tested_condition (machine *, const instruction *);

/* These do an instruction of their kind, or return false.  */
bool execute_integer (machine *, const instruction *);
bool execute_sse (machine *, const instruction *);

#endif
