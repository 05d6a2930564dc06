/* What the optimiser needs to know about a CPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_TARGET_CPU_H
#define DAVIT_TARGET_CPU_H

#include <stdbool.h>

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

typedef struct cpu_target
{
  const char *name; /* As davit_cpu_name in abi/cpu.h spells it.  */
  cpu_isa isa;
  unsigned vector_bytes, vector_registers;
  /* The narrowest element that one instruction can load or store under a
     mask; 0 if there is no such instruction.  */
  unsigned masked_element_bytes;
  bool has_fma;
  unsigned level1_bytes, level2_bytes; /* Data caches of one core.  */
} cpu_target;

static inline bool
cpu_is_x86 (const cpu_target *target)
{
  return target->isa >= CPU_SSE2;
}

/* Describes the CPU level NAME.  False if there is none such.  */
bool cpu_target_find (const char *name, cpu_target *);

#endif
