/* The few things that libdavit asks of the processor itself.
   SPDX-License-Identifier: MIT

   A thread's floating-point mode is its control bits, kept as the difference
   from those that a program starts with: zero is the default mode.  */

#ifndef DAVIT_LIB_MACHINE_H
#define DAVIT_LIB_MACHINE_H

#include <stdint.h>

enum
{
  CACHE_LINE = 64
};

#if defined __x86_64__

/* MXCSR lies in the low half, and the x87 control word in the high.  */
enum
{
  FLOAT_MODE_CONTROLS = 0x0f3fffc0,
  FLOAT_MODE_INITIAL = 0x033f1f80,
  FLOAT_MODE_FLUSH = 0x8040
};

static inline uint32_t
float_mode (void)
{
  uint16_t x87;
  __asm__ volatile("fnstcw %0" : "=m"(x87));
  uint32_t bits = __builtin_ia32_stmxcsr () | (uint32_t)x87 << 16;
  return (bits & FLOAT_MODE_CONTROLS) ^ FLOAT_MODE_INITIAL;
}

static inline void
set_float_mode (uint32_t mode)
{
  uint32_t bits = mode ^ FLOAT_MODE_INITIAL;
  uint16_t x87 = (uint16_t)(bits >> 16);
  __asm__ volatile("fnclex; fldcw %0" : : "m"(x87));
  __builtin_ia32_ldmxcsr (bits & 0xffff);
}

static inline void
spin_pause (void)
{
  __builtin_ia32_pause ();
}

#elif defined __aarch64__

/* FZ, FZ16 and FIZ in FPCR.  */
enum
{
  FLOAT_MODE_FLUSH = 1 << 24 | 1 << 19 | 1
};

static inline uint32_t
float_mode (void)
{
  uint64_t bits;
  __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
  return (uint32_t)bits;
}

static inline void
set_float_mode (uint32_t mode)
{
  __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode));
}

static inline void
spin_pause (void)
{
  __asm__ volatile("isb");
}

#endif

#endif
