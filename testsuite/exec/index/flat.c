/* Loops that take a flat index apart.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report permute threads vectors index_bits==32 } */
KERNEL void
permute (long batch, long depth, long h, long w, float *out, const float *in)
{
  for (long i = 0; i < batch * h * w * depth; i++)
    {
      long c = i % depth, x = i / depth % w, y = i / (depth * w) % h;
      out[i] = in[((i / (depth * w * h) * depth + c) * h + y) * w + x];
    }
}

/* A scatter, which only the nest shows to be parallel.  */
/* { dg-report transpose cpu threads } */
KERNEL void
transpose (unsigned h, unsigned w, int *out, const int *in)
{
  for (unsigned i = 0; i < h * w; i++)
    out[i % w * h + i / w] = in[i];
}

/* It starts and ends inside a row, and carries a value.  */
/* { dg-report part cpu threads vectors } */
KERNEL long
part (int first, int end, int w, const int *rows, const int *columns)
{
  long sum = 0;
  for (int i = first; i < end; i++)
    sum += rows[i / w] * columns[i % w] + i;
  return sum;
}

/* A remainder of two rows at a time.  */
/* { dg-report planes cpu threads vectors } */
KERNEL void
planes (size_t count, size_t h, size_t w, short *out, const short *in)
{
  for (size_t i = 0; i < count * h * w; i++)
    out[i] = in[i % (h * w)] + i % w + i / 7;
}

/* { dg-report doubled cpu threads vectors } */
KERNEL void
doubled (int n, float *out, const float *in)
{
  for (int i = 0; i < 2 * n; i++)
    out[i] = i & 1 ? in[i >> 1] : -in[i / 2];
}

/* The product wraps to a small count, so it must not be split.  */
/* { dg-report wrapped original reason==subscript } */
KERNEL void
wrapped (unsigned h, unsigned w, int *out, const int *in)
{
  for (unsigned i = 0; i < h * w; i++)
    out[i] = in[i % w] + i / w;
}

int
main (void)
{
  enum
  {
    N = 3 * 37 * 41 * 43
  };
  float *in = TEST_ARRAY (float, N, -1, 1), *out = TEST_ZEROS (float, N);
  permute (3, 37, 41, 43, out, in);
  TEST_PRINT (out, N);
  doubled (N / 2, out, in);
  TEST_PRINT (out, N);

  int *values = TEST_ARRAY (int, N, -99, 99), *moved = TEST_ZEROS (int, N);
  transpose (111, 41 * 43, moved, values);
  TEST_PRINT (moved, N);
  for (int first = 40; first < 400; first += 67)
    printf ("%ld\n", part (first, 9000 - 3 * first, 67, values, moved));
  printf ("%ld\n", part (70, 110, 67, values, moved));
  wrapped (65536, 65537, moved, values);
  TEST_PRINT (moved, N);

  short *narrow = TEST_ARRAY (short, N, -99, 99),
                              *sums = TEST_ZEROS (short, N);
  planes (111, 41, 43, sums, narrow);
  TEST_PRINT (sums, N);
}
