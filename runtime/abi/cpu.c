/* The CPU levels that variants are compiled for.
   SPDX-License-Identifier: MIT  */

#include "abi/cpu.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined __x86_64__

#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Where the CPU and the kernel tell what they have.  */
enum word
{
  LEAF_1_ECX,
  LEAF_7_EBX,
  LEAF_7_ECX,
  LEAF_7_1_EAX,
  EXTENDED_ECX,
  SAVED_STATE, /* XCR0.  */
  OFFERED_STATE,
  WORDS
};

enum
{
  SAVES_YMM = 0x06,
  SAVES_ZMM = 0xe0
};

#elif defined __aarch64__

#include <sys/auxv.h>

enum word
{
  HARDWARE_CAPABILITIES,
  WORDS
};

#else
#error "Davit runs on x86-64 and aarch64"
#endif

struct level
{
  const char *name;
  int base; /* The level that it adds to.  */
  uint32_t additions[WORDS];
};

#if defined __x86_64__

/* The later are the better.  Those without a `+' are the psABI's.  */
static const struct level levels[] = {
  { "x86-64", -1, { 0 } },
  { "x86-64-v2",
    0,
    { [LEAF_1_ECX] = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2
                     | bit_POPCNT | bit_CMPXCHG16B,
      [EXTENDED_ECX] = bit_LAHF_LM } },
  { "x86-64-v3",
    1,
    { [LEAF_1_ECX] = bit_AVX | bit_FMA | bit_F16C | bit_MOVBE,
      [LEAF_7_EBX] = bit_AVX2 | bit_BMI | bit_BMI2,
      [EXTENDED_ECX] = bit_LZCNT,
      [SAVED_STATE] = SAVES_YMM } },
  { "x86-64-v3+vnni", 2, { [LEAF_7_1_EAX] = bit_AVXVNNI } },
  { "x86-64-v4",
    2,
    { [LEAF_7_EBX] = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ
                     | bit_AVX512VL,
      [SAVED_STATE] = SAVES_ZMM } },
  { "x86-64-v4+vnni", 4, { [LEAF_7_ECX] = bit_AVX512VNNI } },
  { "x86-64-v4+bf16", 5, { [LEAF_7_1_EAX] = bit_AVX512BF16 } },
  { "x86-64-v4+amx", 6, { [OFFERED_STATE] = DAVIT_TILE_STATE } },
};

static void
read_features (uint32_t *found)
{
  uint32_t eax, ebx, ecx, edx, last_subleaf = 0;
  __get_cpuid (1, &eax, &ebx, &found[LEAF_1_ECX], &edx);
  __get_cpuid_count (7, 0, &last_subleaf, &found[LEAF_7_EBX],
                     &found[LEAF_7_ECX], &edx);
  if (last_subleaf)
    __get_cpuid_count (7, 1, &found[LEAF_7_1_EAX], &ebx, &ecx, &edx);
  __get_cpuid (0x80000001, &eax, &ebx, &found[EXTENDED_ECX], &edx);
  if (found[LEAF_1_ECX] & bit_OSXSAVE)
    __asm__("xgetbv" : "=a"(found[SAVED_STATE]), "=d"(edx) : "c"(0));
  /* A kernel may enable tiles, and yet have no way to lend them.  */
  uint64_t offered = 0;
  if (found[LEAF_7_1_EAX] & bit_AVX512BF16)
    syscall (SYS_arch_prctl, DAVIT_GET_OFFERED_STATE, &offered);
  found[OFFERED_STATE] = (uint32_t)offered;
}

#else

static const struct level levels[] = {
  { "aarch64", -1, { 0 } },
  { "aarch64+dotprod", 0, { HWCAP_ASIMDDP } },
};

static void
read_features (uint32_t *found)
{
  found[HARDWARE_CAPABILITIES] = (uint32_t)getauxval (AT_HWCAP);
}

#endif

enum
{
  LEVELS = sizeof levels / sizeof *levels
};

const char *
davit_cpu_name (int level)
{
  return (unsigned)level < LEVELS ? levels[level].name : NULL;
}

int
davit_cpu_find (const char *name)
{
  for (int level = 0; level < LEVELS; level++)
    if (strcmp (levels[level].name, name) == 0)
      return level;
  return -1;
}

bool
davit_cpu_is_standard (int level)
{
  return !strchr (levels[level].name, '+');
}

bool
davit_cpu_includes (int level, int other)
{
  while (level > other)
    level = levels[level].base;
  return level == other && other >= 0;
}

static bool
has_level (const uint32_t *found, int level)
{
  for (; level >= 0; level = levels[level].base)
    for (int i = 0; i < WORDS; i++)
      if (levels[level].additions[i] & ~found[i])
        return false;
  return true;
}

int
davit_cpu_level_up_to (int cap)
{
  uint32_t found[WORDS] = { 0 };
  read_features (found);
  int level = LEVELS - 1;
  while (!has_level (found, level)
         || (cap >= 0 && !davit_cpu_includes (cap, level)))
    level--;
  return level;
}

int
davit_cpu_level (void)
{
  const char *name = secure_getenv ("DAVIT_CPU");
  return davit_cpu_level_up_to (name ? davit_cpu_find (name) : -1);
}
