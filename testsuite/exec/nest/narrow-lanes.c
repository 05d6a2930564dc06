/* Sums of narrow integers, stores that rewrite the lanes that are off, and
   loads of a record for each lane.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report distance vectors } */
KERNEL uint64_t
distance (int n, const uint8_t *a, const uint8_t *b)
{
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs (a[i] - b[i]);
  return sum;
}

/* Two products of the least values do not fit in 32 bits.  */
/* { dg-report correlate vectors } */
KERNEL int64_t
correlate (int n, const int16_t *a, const int16_t *b)
{
  int64_t sum = 0;
  unsigned wrapped = 0;
  for (int i = 0; i < n; i++)
    {
      sum += a[i] * b[i];
      wrapped += b[i] * b[i];
    }
  return sum ^ wrapped;
}

/* Here each lane's sum is its own.  */
/* { dg-report column_sums vectors } */
KERNEL void
column_sums (int n, int *sums, const uint8_t *a)
{
  for (int j = 0; j < n - 8; j++)
    {
      int sum = 0;
      for (int i = 0; i < 9; i++)
        sum += a[i + j];
      sums[j] = sum;
    }
}

/* { dg-report clip vectors } */
KERNEL void
clip (int n, uint8_t *a)
{
  for (int i = 0; i < n; i++)
    if (a[i] > 200)
      a[i] = 7;
}

/* Four of each record's fields are loaded at once, and the fifth alone.  */
/* { dg-report weigh vectors } */
KERNEL void
weigh (int n, float *out, const uint8_t *which, float table[][5])
{
  for (int i = 0; i < n; i++)
    {
      const float *record = table[which[i]];
      out[i] = (record[2] - record[0]) / record[1] + record[4] / record[3];
    }
}

int
main (void)
{
  int n = 1001, *sums = TEST_ZEROS (int, n);
  uint8_t *a = TEST_ARRAY (uint8_t, n, 0, 256),
                           *b = TEST_ARRAY (uint8_t, n, 0, 256);
  printf ("%llu\n", (unsigned long long)distance (n, a, b));
  column_sums (n, sums, a);
  TEST_PRINT (sums, n);
  float *out = TEST_ZEROS (float, n);
  weigh (n, out, a, (void *)TEST_ARRAY (float, 256 * 5, 1, 2));
  TEST_PRINT (out, n);

  int16_t *x = TEST_ARRAY (int16_t, n, -32768, 32767);
  for (int i = 100; i < 200; i++)
    x[i] = INT16_MIN;
  printf ("%lld\n", (long long)correlate (n, x, x));

  /* Nothing is stored on the second page, which cannot be written.  */
  int page = (int)sysconf (_SC_PAGESIZE);
  uint8_t *pages = TEST_ZEROS (uint8_t, 2 * page);
  for (int i = 0; i < page; i++)
    pages[i] = (uint8_t)(i * 7 + 3);
  if (mprotect (pages + page, page, PROT_READ) != 0)
    return 1;
  for (int start = page - 150; start > 0; start -= 1001)
    {
      pages[page - 1] = 255;
      clip (page + 20 - start, pages + start);
    }
  TEST_PRINT (pages, 2 * page);
}
