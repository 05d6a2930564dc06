/* The CPU levels that variants are compiled for.
   SPDX-License-Identifier: MIT  */

#include "abi/cpu.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined __x86_64__

#include <cpuid.h>

static const char *const names[]
    = { "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4" };

struct features
{
  uint32_t basic;    /* ECX of leaf 1.  */
  uint32_t seventh;  /* EBX of leaf 7.  */
  uint32_t extended; /* ECX of leaf 0x80000001.  */
  uint32_t saved;    /* The registers that the kernel saves: XCR0.  */
};

enum
{
  SAVES_YMM = 0x06,
  SAVES_ZMM = 0xe0
};

/* What each level adds to the one before it, by the x86-64 psABI.  */
static const struct features additions[] = {
  { 0 },
  { .basic = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT
             | bit_CMPXCHG16B,
    .extended = bit_LAHF_LM },
  { .basic = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE,
    .seventh = bit_AVX2 | bit_BMI | bit_BMI2,
    .extended = bit_LZCNT,
    .saved = SAVES_YMM },
  { .seventh
    = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL,
    .saved = SAVES_ZMM },
};

static struct features
read_features (void)
{
  struct features found = { 0 };
  uint32_t eax, ebx, ecx, edx;
  __get_cpuid (1, &eax, &ebx, &found.basic, &edx);
  __get_cpuid_count (7, 0, &eax, &found.seventh, &ecx, &edx);
  __get_cpuid (0x80000001, &eax, &ebx, &found.extended, &edx);
  if (found.basic & bit_OSXSAVE)
    __asm__("xgetbv" : "=a"(found.saved), "=d"(edx) : "c"(0));
  return found;
}

static bool
includes (struct features have, struct features need)
{
  return !((need.basic & ~have.basic) | (need.seventh & ~have.seventh)
           | (need.extended & ~have.extended) | (need.saved & ~have.saved));
}

static int
hardware_level (void)
{
  struct features found = read_features ();
  int level = 0;
  while (davit_cpu_name (level + 1) && includes (found, additions[level + 1]))
    level++;
  return level;
}

#elif defined __aarch64__

static const char *const names[] = { "aarch64" };

static int
hardware_level (void)
{
  return 0;
}

#else
#error "Davit runs on x86-64 and aarch64"
#endif

const char *
davit_cpu_name (int level)
{
  return (size_t)level < sizeof names / sizeof *names ? names[level] : NULL;
}

int
davit_cpu_find (const char *name)
{
  for (int level = 0; davit_cpu_name (level); level++)
    if (strcmp (names[level], name) == 0)
      return level;
  return -1;
}

int
davit_cpu_level (void)
{
  const char *name = secure_getenv ("DAVIT_CPU");
  int level = hardware_level ();
  int cap = name ? davit_cpu_find (name) : -1;
  return cap >= 0 && cap < level ? cap : level;
}
