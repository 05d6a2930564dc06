/* Applies one function of libm to many arguments, and prints hashes of the
   results and of errno.
   SPDX-License-Identifier: GPL-3.0-or-later

     apply every|random PART CALLS LENGTH

   Each call of the kernel has LENGTH arguments.  `every' counts through the
   floats, from where the parts before this one stop.  */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "test.h"

#ifndef FUNCTION
#define FUNCTION exp
#define ARGUMENTS 1
#define REAL double
#endif

enum
{
  MAX_LENGTH = 4096,
  CALLS_A_LINE = 1024
};

static REAL x[MAX_LENGTH], y[MAX_LENGTH], results[MAX_LENGTH];

KERNEL __attribute__ ((noipa)) void
apply (int n)
{
  for (int i = 0; i < n; i++)
#ifdef TWO_RESULTS
    FUNCTION (x[i], &results[i], &y[i]);
#elif ARGUMENTS == 1
    results[i] = FUNCTION (x[i]);
#else
    results[i] = FUNCTION (x[i], y[i]);
#endif
}

static REAL
from_bits (uint64_t bits)
{
  REAL value;
  memcpy (&value, &bits, sizeof value);
  return value;
}

static uint64_t
bits_of (REAL value)
{
  uint64_t bits = 0;
  memcpy (&bits, &value, sizeof value);
  return bits;
}

static uint64_t
next_bits (uint64_t *state)
{
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return *state ^ *state >> 32;
}

/* The arguments of one call have one of these kinds, so that whole vectors
   take one path; or each has its own.  */
enum kind
{
  ANY_BITS,
  SIGNED,
  POSITIVE,
  BELOW_ONE,
  NEAR_ONE,
  NEAR_RIGHT_ANGLE,
  NEAR_STEP,
  NEAR_LIMIT,
  MIXED
};

/* A few units in the last place from VALUE.  */
static REAL
near (double value, uint64_t bits)
{
  return from_bits (bits_of ((REAL)value) + bits % 9 - 4);
}

static REAL
argument (enum kind kind, double scale, uint64_t *state)
{
  static const double limits[]
      = { 0,      1,         INFINITY,  NAN,       88.72284,  87.33655,
          103.97, 709.78271, 708.39642, 745.13322, 0x1p-1022, 0x1p-126,
          1024,   128,       0x1p27,    0x1p-28,   27.226017, 0.84375 };
  uint64_t bits = next_bits (state);
  double part = (double)(bits >> 11) * 0x1p-53, sign = bits & 16 ? -1 : 1;
  switch (kind)
    {
    case ANY_BITS:
      return from_bits (bits);
    case SIGNED:
      return (REAL)(sign * part * scale);
    case POSITIVE:
      return (REAL)(part * scale);
    case BELOW_ONE:
      return (REAL)(sign * part);
    case NEAR_ONE:
      return (REAL)(1 + sign * part * (scale < 1 ? scale : 0.5 / scale));
    case NEAR_RIGHT_ANGLE:
      return near (sign * (double)(int64_t)(part * scale + 1) * M_PI_2, bits);
    case NEAR_STEP: /* Where one entry of a table gives way to the next.  */
      return near (sign * (double)(bits >> 52 | 1) / 256, bits);
    case NEAR_LIMIT:
      return near (sign * limits[(bits >> 32) % (sizeof limits / 8)], bits);
    default:
      return argument ((enum kind) (bits % MIXED), scale, state);
    }
}

static void
fill_randomly (REAL *values, int length, uint64_t *state)
{
  uint64_t bits = next_bits (state);
  int exponent = bits & 3 ? (int)(bits >> 8 & 7) : (int)(bits >> 8 & 63) - 32;
  enum kind kind = (bits >> 16) % (MIXED + 1);
  double scale = ldexp (1, exponent);
  for (int i = 0; i < length; i++)
    values[i] = argument (kind, scale, state);
}

/* A NaN's sign and payload are free.  */
static uint64_t
hash_values (const REAL *values, int length)
{
  uint64_t hash = 0;
  for (int i = 0; i < length; i++)
    hash += (isnan (values[i]) ? 1 : bits_of (values[i]))
            * (2 * (uint64_t)i + 1);
  return hash;
}

int
main (int count, char **words)
{
  if (count != 5)
    return 2;
  uint64_t part = strtoull (words[2], NULL, 0), state = part, hash = 0,
           calls = strtoull (words[3], NULL, 0);
  int length = (int)strtol (words[4], NULL, 0);
  for (uint64_t call = 0; call < calls; call++)
    {
      uint64_t first = (part * calls + call) * (uint64_t)length;
      if (strcmp (words[1], "every") == 0)
        for (int i = 0; i < length; i++)
          x[i] = from_bits (first + (uint64_t)i);
      else
        fill_randomly (x, length, &state);
      if (ARGUMENTS == 2)
        fill_randomly (y, length, &state);
      errno = 0;
      apply (length);
      hash = (hash ^ hash >> 29) * 0x100000001b3u + (uint64_t)errno;
      hash += hash_values (results, length);
#ifdef TWO_RESULTS
      hash += 2 * hash_values (y, length);
#endif
      if ((call + 1) % CALLS_A_LINE == 0 || call + 1 == calls)
        printf ("%llu: %016llx\n", (unsigned long long)call,
                (unsigned long long)hash);
    }
}
