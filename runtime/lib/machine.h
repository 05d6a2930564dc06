/* The few things that libdavit asks of the processor itself.
   SPDX-License-Identifier: MIT

   A thread's floating-point mode is its control bits, kept as the difference
   from those that a program starts with: zero is the default mode.  Setting
   the mode leaves the exception flags, and setting those never traps.  */

#ifndef DAVIT_LIB_MACHINE_H
#define DAVIT_LIB_MACHINE_H

#include <stdint.h>
#include <ucontext.h>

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
  FLOAT_MODE_FLUSH = 0x8040,
  /* Those for invalid operations, division by zero and overflow.  */
  FLOAT_MODE_TRAPS = 0x000d0680,
  FLOAT_FLAGS = 0x3f
};

/* Each unit has its own, which a program sees as one.  */
static inline uint32_t
float_flags (void)
{
  uint16_t x87;
  __asm__ volatile("fnstsw %0" : "=a"(x87));
  return (__builtin_ia32_stmxcsr () | x87) & FLOAT_FLAGS;
}

static inline void
set_float_flags (uint32_t flags)
{
  __builtin_ia32_ldmxcsr (__builtin_ia32_stmxcsr () & ~FLOAT_FLAGS);
  if (float_flags ())
    __asm__ volatile("fnclex");
  if (flags)
    __builtin_ia32_ldmxcsr (__builtin_ia32_stmxcsr () | flags);
}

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
  uint32_t bits = (mode ^ FLOAT_MODE_INITIAL) | float_flags ();
  uint16_t x87 = (uint16_t)(bits >> 16);
  __asm__ volatile("fnclex; fldcw %0" : : "m"(x87));
  __builtin_ia32_ldmxcsr (bits & 0xffff);
}

static inline void
spin_pause (void)
{
  __builtin_ia32_pause ();
}

/* Where the thread was when it took a signal.  */
static inline uintptr_t
context_address (const ucontext_t *context)
{
  return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

__attribute__ ((always_inline)) static inline long
kernel_call6 (long number, long a, long b, long c, long d, long e, long f)
{
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e;
  register long r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
}

#elif defined __aarch64__

/* FZ, FZ16 and FIZ in FPCR; then IOE, DZE and OFE.  */
enum
{
  FLOAT_MODE_FLUSH = 1 << 24 | 1 << 19 | 1,
  FLOAT_MODE_TRAPS = 7 << 8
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

static inline uint32_t
float_flags (void)
{
  uint64_t bits;
  __asm__ volatile("mrs %0, fpsr" : "=r"(bits));
  return (uint32_t)bits;
}

static inline void
set_float_flags (uint32_t flags)
{
  __asm__ volatile("msr fpsr, %0" : : "r"((uint64_t)flags));
}

static inline uintptr_t
context_address (const ucontext_t *context)
{
  return context->uc_mcontext.pc;
}

__attribute__ ((always_inline)) static inline long
kernel_call6 (long number, long a, long b, long c, long d, long e, long f)
{
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a;
  register long x1 __asm__("x1") = b, x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d, x4 __asm__("x4") = e;
  register long x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
}

#endif

/* As `syscall', but an error is a negative result, and errno is left alone. */
#define KERNEL_CALL(...) KERNEL_CALL_ (__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define KERNEL_CALL_(number, a, b, c, d, e, f, ...)                           \
  kernel_call6 (number, (long)(a), (long)(b), (long)(c), (long)(d),           \
                (long)(e), (long)(f))

#endif
