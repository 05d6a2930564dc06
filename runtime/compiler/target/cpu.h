/* What the optimiser needs to know about a CPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_CPU_H
#define DAVIT_TARGET_CPU_H

#include "ir/ir.h"

enum
{
  /* The narrowest vector register.  A shorter vector lies in the low lanes of
     one, and the others hold anything.  */
  BLOCK_BYTES = 16,
  MAX_REGISTER_BYTES = 64,
  /* With AVX-512, a table of more bytes than these is looked up in pairs.  */
  MOST_SHUFFLED = 64
};

/* Each of x86's has all that those before it have.  */
typedef enum cpu_isa
{
  CPU_PORTABLE, /* No assembly, so that any machine can test the base.  */
  CPU_NEON,
  CPU_SSE2,
  CPU_SSE4,
  CPU_AVX2,
  CPU_AVX512
} cpu_isa;

/* What a level may add to a standard one.  */
enum cpu_extension
{
  CPU_VNNI = 1,
  CPU_BF16 = 2,
  CPU_AMX = 4,
  CPU_DOTPROD = 8
};

typedef struct cpu_target
{
  const char *name; /* Of the standard level, as GCC spells it.  */
  cpu_isa isa;
  unsigned vector_bytes, vector_registers;
  /* The narrowest element that one instruction can load or store under a
     mask; 0 if there is no such instruction.  */
  unsigned masked_element_bytes;
  bool has_fma;
  unsigned level1_bytes, level2_bytes; /* Data caches of one core.  */
  unsigned extensions;
} cpu_target;

static inline bool
cpu_is_x86 (const cpu_target *target)
{
  return target->isa >= CPU_SSE2;
}

/* Describes the CPU level NAME.  False if there is none such.  */
bool cpu_target_find (const char *name, cpu_target *);

/* Whether one instruction does the dot OP on a vector of words.  */
bool cpu_has_dot (const cpu_target *, ir_op op);

/* As many ELEMENTs as fill BYTES.  */
static inline ir_type
vector_of_size (ir_type element, unsigned bytes)
{
  return ir_vector (element, 8 * bytes / ir_bits (element));
}

static inline unsigned
register_bytes (ir_type type)
{
  return ir_bytes (type) < BLOCK_BYTES ? BLOCK_BYTES : ir_bytes (type);
}

/* How many permutes it takes to gather a register from a table of ENTRIES
   elements; 0 if they do not pay.  */
unsigned cpu_lookup_steps (const cpu_target *, unsigned element_bytes,
                           ir_int entries);

#endif
