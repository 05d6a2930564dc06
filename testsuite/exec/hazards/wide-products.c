/* Factors that fit 32 bits, and products that do not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define ROWS(name)                                                            \
  KERNEL void name (long rows, long s, float *a)                              \
  {                                                                           \
    for (long i = 0; i < rows; i++)                                           \
      for (long j = 0; j < 50; j++)                                           \
        a[i * s + j] += i + j;                                                \
  }

/* { dg-report narrow_alone threads vectors index_bits==32 } */
ROWS (narrow_alone)
/* { dg-report narrow_then_wide cpu threads vectors index_bits==64 } */
ROWS (narrow_then_wide)
/* The index fits, and the offset in bytes does not.  */
/* { dg-report far_bytes threads vectors index_bits==32 } */
/* { dg-cuda far_bytes cpu cuda_reason==gpu-memory } */
ROWS (far_bytes)

static void
show (const float *a, long s)
{
  for (long i = 0; i < 7; i++)
    TEST_PRINT (a + i * s, 50);
}

int
main (void)
{
  float *a = TEST_ZEROS (float, 7L << 30);
  narrow_alone (7, 64, a);
  narrow_then_wide (7, 64, a);
  show (a, 64);
  narrow_then_wide (7, 1L << 30, a);
  show (a, 1L << 30);
  far_bytes (7, 1L << 28, a);
  show (a, 1L << 28);
}
