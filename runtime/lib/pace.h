/* Paces: how long a unit of estimated work takes.
   SPDX-License-Identifier: MIT

   They are in fixed point, since the flags and traps of floating point are the
   program's.  Zero stands for none.  */

#ifndef DAVIT_LIB_PACE_H
#define DAVIT_LIB_PACE_H

#include "lib/system.h"

/* The pace at which a unit takes a nanosecond.  */
#define UNIT_PACE (UINT64_C (1) << 32)

/* Calls of one size are taken to have one pace.  */
enum
{
  FINE_SIZES = 22,
  SIZES = FINE_SIZES + 6
};

/* A size spans a factor of 2, and among the large a factor of 8.  */
static inline unsigned
size_class (uint64_t estimate)
{
  unsigned bit = 63 ^ (unsigned)__builtin_clzll (estimate | 1);
  unsigned size = bit < FINE_SIZES ? bit : FINE_SIZES + (bit - FINE_SIZES) / 3;
  return size < SIZES ? size : SIZES - 1;
}

/* VALUE * FACTOR / DIVISOR, kept from 1 to 2^61.  */
static inline uint64_t
scale (uint64_t value, uint64_t factor, uint64_t divisor)
{
  const uint64_t most = UINT64_C (1) << 61;
  __extension__ unsigned __int128 product = value;
  product = product * factor / (divisor ? divisor : 1);
  return product < 1 ? 1 : product < most ? (uint64_t)product : most;
}

static inline uint64_t
pace_of (int64_t time, uint64_t estimate)
{
  return scale (time > 0 ? (uint64_t)time : 1, UNIT_PACE, estimate);
}

static inline int64_t
time_for (uint64_t pace, uint64_t estimate)
{
  return (int64_t)scale (estimate, pace, UNIT_PACE);
}

#endif
