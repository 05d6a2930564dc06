/* What the programs of generate.py share with their driver.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_WILD_H
#define DAVIT_WILD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum
{
  ARRAYS = 6
};

typedef uint64_t kernel_function (long n, long m, long lo, long s, long t,
                                  void *const arrays[ARRAYS]);

struct kernel
{
  unsigned seed;
  /* For each array: 1, 2, 4 or 8 for integers, b for bits, f or d.  */
  const char *kinds;
  kernel_function *run;
};

/* The same source, built with UBSan and built with Davit.  Each list ends with
   a null RUN.  */
extern const struct kernel reference_kernels[], davit_kernels[];

struct bits
{
  unsigned x : 3;
  int y : 7;
  unsigned z : 13;
  int w : 9;
};

struct pixel
{
  uint8_t x, y, z;
  int8_t w;
};

struct __attribute__ ((packed)) tight
{
  int8_t x;
  int32_t y;
  uint16_t z;
};

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static const short table[8] = { 3, -1, 4, 1, -5, 9, 2, 6 };

static inline uint32_t
rotate (uint32_t x, unsigned by)
{
  return x << (by & 31) | x >> (-by & 31);
}

static inline int
saturating_add (int a, int b)
{
  int sum;
  if (__builtin_add_overflow (a, b, &sum))
    return a < 0 ? INT32_MIN : INT32_MAX;
  return sum;
}

static inline int
digits (unsigned x)
{
  for (int count = 1;; count++, x /= 10)
    if (x < 10)
      return count;
}

/* Davit does not keep the sign or the payload of a NaN.  */
static inline uint64_t
bits_of (double x)
{
  uint64_t bits = 1;
  if (!isnan (x))
    memcpy (&bits, &x, sizeof bits);
  return bits;
}

#endif
