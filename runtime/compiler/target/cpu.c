/* The CPU levels, as the compiler sees them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "target/cpu.h"

#include <string.h>
#include <unistd.h>

enum
{
  KIB = 1024
};

/* Cache sizes here are for a system that does not tell its own.  */
static const cpu_target targets[] = {
  { "x86-64", CPU_SSE2, 16, 16, 0, false, 32 * KIB, 256 * KIB, 0 },
  { "x86-64-v2", CPU_SSE4, 16, 16, 0, false, 32 * KIB, 256 * KIB, 0 },
  { "x86-64-v3", CPU_AVX2, 32, 16, 4, true, 32 * KIB, 512 * KIB, 0 },
  { "x86-64-v4", CPU_AVX512, 64, 32, 1, true, 32 * KIB, 1024 * KIB, 0 },
  { "aarch64", CPU_NEON, 16, 32, 0, true, 64 * KIB, 512 * KIB, 0 },
  { "portable", CPU_PORTABLE, 16, 32, 0, true, 64 * KIB, 512 * KIB, 0 },
};

static const struct
{
  const char *name, *standard;
  unsigned extensions;
} extended[] = {
  { "x86-64-v3+vnni", "x86-64-v3", CPU_VNNI },
  { "x86-64-v4+vnni", "x86-64-v4", CPU_VNNI },
  { "x86-64-v4+bf16", "x86-64-v4", CPU_VNNI | CPU_BF16 },
  { "x86-64-v4+amx", "x86-64-v4", CPU_VNNI | CPU_BF16 | CPU_AMX },
  { "aarch64+dotprod", "aarch64", CPU_DOTPROD },
};

static unsigned
cache_bytes (int key, unsigned otherwise)
{
  long bytes = sysconf (key);
  return bytes >= 4 * KIB && bytes <= 64 * KIB * KIB ? (unsigned)bytes
                                                     : otherwise;
}

bool
cpu_target_find (const char *name, cpu_target *target)
{
  for (size_t i = 0; i < sizeof extended / sizeof *extended; i++)
    if (strcmp (extended[i].name, name) == 0)
      {
        cpu_target_find (extended[i].standard, target);
        target->extensions = extended[i].extensions;
        return true;
      }
  for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
    if (strcmp (targets[i].name, name) == 0)
      {
        *target = targets[i];
        target->level1_bytes
            = cache_bytes (_SC_LEVEL1_DCACHE_SIZE, target->level1_bytes);
        target->level2_bytes
            = cache_bytes (_SC_LEVEL2_CACHE_SIZE, target->level2_bytes);
        return true;
      }
  return false;
}

bool
cpu_has_dot (const cpu_target *target, ir_op op)
{
  switch (op)
    {
    case IR_DOT2:
      return cpu_is_x86 (target);
    case IR_SDOT4:
    case IR_UDOT4:
      return target->extensions & CPU_DOTPROD;
    case IR_USDOT4:
      return target->extensions & CPU_VNNI;
    case IR_BFDOT2:
      return target->extensions & CPU_BF16;
    default:
      return false;
    }
}

unsigned
cpu_lookup_steps (const cpu_target *target, unsigned element_bytes,
                  ir_int entries)
{
  ir_int bytes = entries * element_bytes, per_step = BLOCK_BYTES, most = 0;
  if (target->isa == CPU_AVX512
      && (element_bytes > 1 || entries > MOST_SHUFFLED))
    per_step = 2 * (ir_int)target->vector_bytes, most = 4;
  else if (target->isa == CPU_AVX2 && element_bytes == 4)
    per_step = target->vector_bytes, most = 4;
  else if (target->isa >= CPU_SSE4 && element_bytes == 1)
    most = target->isa == CPU_AVX2 ? 8 : 4;
  ir_int steps = (bytes + per_step - 1) / per_step;
  return steps > 0 && steps <= most ? (unsigned)steps : 0;
}
