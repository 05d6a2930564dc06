/* Small counters whose multiples are large.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report as_a_value cpu index_bits==32 } */
KERNEL void
as_a_value (long n, long *out)
{
  for (long i = 0; i < n; i++)
    out[i] = i * 1500000000L;
}

/* This fits as it is written, and overflows once it is distributed.  */
/* { dg-report offset_first cpu index_bits==32 } */
KERNEL void
offset_first (long n, char *out, const char *a)
{
  for (long i = 0; i < n; i++)
    if (i >= 32 && i < 40)
      out[i] = a[(i - 32) * 67108864L];
}

#define PAGES(name)                                                           \
  KERNEL void name (long n, char *out, const char *a)                         \
  {                                                                           \
    for (long id = 0; id < n; id++)                                           \
      out[id] = a[id * 32768L];                                               \
  }

/* { dg-report few_programs threads index_bits==32 } */
PAGES (few_programs)
/* { dg-report more_programs cpu threads index_bits==64 } */
PAGES (more_programs)

int
main (void)
{
  long *values = TEST_ZEROS (long, 9);
  as_a_value (9, values);
  TEST_PRINT (values, 9);

  enum
  {
    N = 72000
  };
  char *a = TEST_ZEROS (char, N * 32768L), *out = TEST_ZEROS (char, N);
  for (long k = 0; k < N; k += 128)
    a[k * 32768] = 1 + k % 101;
  offset_first (67, out, a);
  TEST_PRINT (out, N);
  few_programs (65535, out, a);
  more_programs (65535, out, a);
  TEST_PRINT (out, N);
  more_programs (N, out, a);
  TEST_PRINT (out, N);
}
