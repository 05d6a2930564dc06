/* Division by constants and invariants, at the edges of each type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1003
};

#define DIVIDES(name, type)                                                   \
  KERNEL __attribute__ ((davit_dynamic (2))) void name (int n, type d,        \
                                                        type *out, type *in)  \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      out[i] = (in[i] / d) ^ (in[i] % d) * 4 ^ in[i] / 7 ^ in[i] % 10;        \
  }

/* { dg-report bytes cpu vectors } */
DIVIDES (bytes, uint8_t)
/* { dg-report shorts cpu vectors } */
DIVIDES (shorts, int16_t)
/* { dg-report words cpu vectors } */
DIVIDES (words, uint32_t)
/* { dg-report longs cpu threads } */
DIVIDES (longs, uint64_t)

/* { dg-report signs cpu vectors } */
KERNEL __attribute__ ((davit_dynamic (2))) void
signs (int n, int d, int *out, const int *in)
{
  for (int i = 0; i < n; i++)
    out[i] = in[i] / d ^ in[i] % d ^ in[i] / -3 ^ in[i] / 16;
}

/* The divisor may be zero where no division runs.  */
/* { dg-report guarded cpu } */
KERNEL __attribute__ ((davit_dynamic (2))) void
guarded (int n, int d, int *out, const int *in)
{
  for (int i = 0; i < n; i++)
    out[i] = in[i] < d && in[i] > -d ? in[i] * 64 / d : n;
}

#define TRY(kernel, type, ...)                                                \
  do                                                                          \
    {                                                                         \
      static const type divisors[] = { __VA_ARGS__ };                         \
      type *in = TEST_ZEROS (type, N), *out = TEST_ZEROS (type, N);           \
      for (unsigned i = 0; i < N; i++)                                        \
        in[i] = (type)(((uint64_t)(i % 4) << (8 * sizeof (type) - 2))         \
                       + (i < 64 ? i / 4 - 8ul : test_random () * 40503ul));  \
      for (unsigned i = 0; i < sizeof divisors / sizeof *divisors; i++)       \
        {                                                                     \
          kernel (N, divisors[i], out, in);                                   \
          TEST_PRINT (out, N);                                                \
        }                                                                     \
    }                                                                         \
  while (0)

int
main (void)
{
  TRY (bytes, uint8_t, 1, 2, 7, 129, 255);
  TRY (shorts, int16_t, 1, -1, 7, -32768, 32767);
  TRY (words, uint32_t, 1, 2, 7, 641, 0x80000000, 0x80000001, 0xffffffff);
  TRY (longs, uint64_t, 1, 7, 1ul << 32, 1ul << 63, (1ul << 63) + 1, -1ul);
  TRY (signs, int, 1, 2, -2, 7, -7, INT32_MAX, INT32_MIN);
  TRY (guarded, int, 0, 5, 1000);
}
