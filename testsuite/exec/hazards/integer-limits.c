/* Bounds at the ends of `int', unsigned wrap-around, and negative division.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define SPAN(name)                                                            \
  KERNEL void name (long low, long high, long *out)                           \
  {                                                                           \
    for (long i = low; i <= high; i++)                                        \
      out[i - low] = i / 7 + i % 5;                                           \
  }

/* { dg-report up_to_the_greatest threads index_bits==32 } */
SPAN (up_to_the_greatest)
/* { dg-report past_the_greatest threads index_bits==64 } */
SPAN (past_the_greatest)
/* { dg-report from_the_least threads index_bits==32 } */
SPAN (from_the_least)
/* { dg-report below_the_least threads index_bits==64 } */
SPAN (below_the_least)
/* { dg-report around_zero threads vectors index_bits==32 } */
SPAN (around_zero)

/* { dg-report wraps cpu index_bits==32 } */
KERNEL void
wraps (unsigned first, unsigned last, long *out)
{
  for (unsigned i = first; i != last; i++)
    out[i - first] = i;
}

/* { dg-report negative_quotient threads vectors index_bits==32 } */
KERNEL void
negative_quotient (long n, long d, long *out, const long *middle)
{
  for (long i = 0; i < n; i++)
    out[i] = middle[(i - n / 2) / d] + (i - n / 2) % d;
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  long *out = TEST_ZEROS (long, N);
  up_to_the_greatest (INT32_MAX - (N - 1L), INT32_MAX, out);
  TEST_PRINT (out, N);
  past_the_greatest (INT32_MAX - (N - 2L), INT32_MAX + 1L, out);
  TEST_PRINT (out, N);
  from_the_least (INT32_MIN, INT32_MIN + (N - 1L), out);
  TEST_PRINT (out, N);
  below_the_least (INT32_MIN - 1L, INT32_MIN + (N - 2L), out);
  TEST_PRINT (out, N);
  around_zero (-500, N - 501, out);
  TEST_PRINT (out, N);
  wraps (-500, N - 500, out);
  TEST_PRINT (out, N);
  long *table = TEST_ARRAY (long, N, -1e9, 1e9);
  negative_quotient (N, -3, out, table + N / 2);
  TEST_PRINT (out, N);
}
