/* Integer recurrences that run in vectors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DISABLE=skip-scan } */

#include <limits.h>

#include "test.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* { dg-report running_sum vectors plan~scan } */
KERNEL unsigned
running_sum (int n, unsigned *a)
{
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
  return a[0];
}

/* The second sum is of the first.  */
/* { dg-report checksum vectors } */
KERNEL unsigned
checksum (int n, unsigned *trace, const unsigned char *bytes)
{
  unsigned low = 1, high = 0;
  for (int i = 0; i < n; i++)
    {
      low += bytes[i];
      trace[i] = high;
      high -= low;
    }
  return low ^ high;
}

/* { dg-report longest_run vectors plan~scan } */
KERNEL int
longest_run (int n, int *runs, const unsigned char *bytes)
{
  int run = 0, longest = 0;
  for (int i = 0; i < n; i++)
    {
      runs[i] = run = bytes[i] > 12 ? run + 1 : 0;
      longest = MAX (longest, run);
    }
  return longest;
}

/* { dg-report fill_gaps vectors plan~scan } */
KERNEL void
fill_gaps (int n, int *out, const int *in)
{
  int held = -1;
  for (int i = 0; i < n; i++)
    {
      if (in[i] % 16 == 0)
        held = in[i];
      out[i] = held;
    }
}

/* { dg-report keep_small vectors } */
KERNEL int
keep_small (int n, int *kept, const int *in)
{
  int count = 0;
  for (int i = 0; i < n; i++)
    if (in[i] < 400)
      kept[count++] = in[i];
  return count;
}

/* { dg-report edit_distance vectors plan~scan } */
KERNEL int
edit_distance (int n, const unsigned char *a, const unsigned char *b,
               int *above, int *row)
{
  for (int i = 1; i < n; i++)
    {
      row[0] = i;
      for (int j = 1; j < n; j++)
        if (a[i] % 4 == b[j] % 4)
          row[j] = above[j - 1];
        else
          row[j] = 1 + MIN (above[j - 1], MIN (above[j], row[j - 1]));
      int *old = above;
      above = row;
      row = old;
    }
  return above[n - 1];
}

/* { dg-report one_row vectors plan~scan } */
KERNEL void
one_row (int n, const unsigned char *a, const unsigned char *b, int *row)
{
  for (int i = 1; i < n; i++)
    {
      int diagonal = row[0];
      for (int j = 1; j < n; j++)
        {
          int above = row[j], best = MAX (above, diagonal + (a[i] > b[j]));
          row[j] = MAX (best, row[j - 1] - 3);
          diagonal = above;
        }
    }
}

/* The values that lose here would overflow if they were stepped.  */
/* { dg-report cone vectors plan~scan } */
KERNEL void
cone (int n, int *out, const int *in, int step)
{
  int x = 0;
  for (int i = 0; i < n; i++)
    out[i] = x = MIN (x + step, in[i]);
}

/* { dg-report wrapping_cone vectors plan~scan } */
KERNEL void
wrapping_cone (int n, unsigned *out, const unsigned *in, unsigned x)
{
  for (int i = 0; i < n; i++)
    out[i] = x = MIN (x + 5, in[i]);
}

/* { dg-report hash vectors plan~scan } */
KERNEL int
hash (int n, const unsigned char *bytes)
{
  unsigned h = 5381;
  for (int i = 0; i < n; i++)
    h = (h << 5) + h - bytes[i];
  return (int)(h >> 1);
}

/* { dg-report throw_darts vectors plan~scan } */
KERNEL unsigned
throw_darts (int n, float *distances, unsigned seed)
{
  for (int i = 0; i < n; i++)
    {
      seed = (seed * 1103515245 + 12345) & 0x7fffffff;
      float x = (float)seed / 0x1p31f;
      seed = (seed * 1103515245 + 12345) & 0x7fffffff;
      distances[i] = x * x + (float)seed / 0x1p31f;
    }
  return seed;
}

/* Squaring is no scan, and nor is a sum of floats.  */
/* { dg-report others original } */
KERNEL void
others (int n, unsigned *out, float *sums)
{
  unsigned x = 1;
  for (int i = 1; i < n; i++)
    {
      out[i] = x = x * x + out[i];
      sums[i] += sums[i - 1];
    }
}

/* The index goes with a minimum that is a scan, and no reduction.  */
/* { dg-report record_lows vectors plan~scan } */
KERNEL int
record_lows (int n, int *out, const int *in)
{
  int least = INT_MAX, at = -1;
  for (int i = 0; i < n; i++)
    {
      at = in[i] < least ? i : at;
      least = MIN (least, in[i]);
      out[i] = least;
    }
  return at;
}

/* { dg-report hash_records vectors plan~scan } */
KERNEL unsigned
hash_records (int n, unsigned *out, const unsigned *in)
{
  unsigned h = 7;
  for (int i = 0; i < n; i++)
    {
      unsigned x = in[i];
      h = h * 31 + (x & 15);
      h = (x >> 4 & 15) - h * 33;
      h = h * 37 + (x >> 8 & 15);
      h = h * 41 - (x >> 12 & 15);
      h = h * 43 + (x >> 16 & 15);
      h = h * 47 + (x >> 20);
      out[i] = h;
    }
  return h;
}

enum
{
  N = 333
};

static void
try_cones (void)
{
  int *in = TEST_ZEROS (int, N), *out = TEST_ZEROS (int, N);
  for (int i = 0; i < N; i++)
    in[i] = i % 7 ? INT_MAX - i % 3 : (int)(test_random () % 500);
  static const int steps[] = { 40, 0, -40, 1000000, 300000000 };
  for (unsigned k = 0; k < sizeof steps / sizeof *steps; k++)
    {
      cone (N, out, in, steps[k]);
      TEST_PRINT (out, N);
    }
  for (int i = 0; i < N; i++)
    in[i] = -1 - i % 3;
  wrapping_cone (N, (unsigned *)out, (unsigned *)in, 9);
  TEST_PRINT (out, N);
  wrapping_cone (N, (unsigned *)out, (unsigned *)in, UINT_MAX - 100);
  TEST_PRINT (out, N);
}

int
main (void)
{
  unsigned char *a = TEST_ARRAY (unsigned char, N, 0, 255);
  unsigned char *b = TEST_ARRAY (unsigned char, N, 0, 255);
  unsigned *words = TEST_ARRAY (unsigned, N, 0, 4e9);
  int *row = TEST_ARRAY (int, N, 0, 900), *other = TEST_ARRAY (int, N, 0, 900);
  running_sum (N, words);
  TEST_PRINT (words, N);
  printf ("%u\n", checksum (N, words, a));
  float *floats = TEST_ZEROS (float, N);
  printf ("%d %u\n", hash (N, a), throw_darts (N, floats, ~0u));
  others (N, words, floats);
  TEST_PRINT (floats, N);
  TEST_PRINT (words, N);
  printf ("%d\n", keep_small (N, other, row));
  TEST_PRINT (other, N);
  printf ("%d\n", edit_distance (N, a, b, other, row));
  one_row (N, a, b, row);
  TEST_PRINT (row, N);
  fill_gaps (N, other, row);
  TEST_PRINT (other, N);
  printf ("%d\n", longest_run (N, row, a));
  TEST_PRINT (row, N);
  row = TEST_ARRAY (int, N, 0, 900);
  printf ("%d\n", record_lows (N, other, row));
  TEST_PRINT (other, N);
  printf ("%u\n", hash_records (N, (unsigned *)other, words));
  TEST_PRINT (other, N);
  try_cones ();
}
