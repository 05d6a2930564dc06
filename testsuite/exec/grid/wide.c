/* Program ids are narrowed only where that is proved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "test.h"

/* 65,535 programs stay below 2^31, and 72,000 do not.  Most of the array is
   never touched.  */
/* { dg-report strided threads calls.original==0 index_bits==64 } */
DAVIT_KERNEL void
strided (char *a)
{
  long id = davit_program_id (0);
  if (id % 1000 == 999)
    a[id * 32768L] += (char)(id / 1000);
}

/* Only the last block goes past 2^31, and past the array.  */
/* { dg-report tail threads calls.original==0 } */
DAVIT_CONSTEXPR ("block")
DAVIT_KERNEL void
tail (char *a, long from, long n, int block)
{
  long base = davit_program_id (0) * block;
  if (base >= from)
    for (int k = 0; k < block; k++)
      if (base + k < n)
        a[base + k] += (char)k;
}

/* { dg-report tall threads index_bits==32 } */
DAVIT_KERNEL void
tall (int *a)
{
  a[davit_program_id (1)] = (int)davit_program_id (1);
}

int
main (void)
{
  char *a = TEST_ZEROS (char, 72000 * 32768L);
  DAVIT_LAUNCH (strided, (65535), a);
  DAVIT_LAUNCH (strided, (72000), a);
  for (long id = 999; id < 72000; id += 1000)
    printf ("%d ", a[id * 32768]);

  const long sizes[] = { INT32_MAX, (1L << 31) + 1024 };
  for (int i = 0; i < 2; i++)
    {
      long n = sizes[i];
      a = TEST_ZEROS (char, n);
      DAVIT_LAUNCH (tail, ((n + 999) / 1000), a, n - 5000, n, 1000);
      TEST_PRINT (a + n - 6000, 6000);
    }

  int *column = TEST_ZEROS (int, 65537);
  DAVIT_LAUNCH (tall, (1, 65537, 1), column);
  TEST_PRINT (column, 65537);
}
