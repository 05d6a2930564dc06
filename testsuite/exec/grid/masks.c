/* Masks of every form, at lengths on both sides of each edge.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "test.h"

enum
{
  BLOCK = 48,
  PROGRAMS = 5,
  COUNT = BLOCK * PROGRAMS
};

/* { dg-report forms threads vectors calls.original==0 } */
DAVIT_DYNAMIC ("from", "n")
DAVIT_KERNEL void
forms (int *out, long *sums, const int *x, int from, long n)
{
  long base = davit_program_id (0) * BLOCK, sum = 0;
  int padded[BLOCK];
  for (int k = 0; k < BLOCK; k++)
    padded[k] = base + k < n ? x[base + k] : -1;
  for (int k = 0; k < BLOCK; k++)
    sum += n - base > k && base + k >= from ? padded[k] : k;
  for (int k = BLOCK - 1; k >= 0; k--)
    if ((unsigned long)(base + k) <= (unsigned long)n)
      out[base + k] += padded[BLOCK - 1 - k];
  for (int k = 0; k < BLOCK; k++)
    if (base - k < from)
      out[base + k] ^= 5;
    else if (base + k >= n)
      break;
  sums[davit_program_id (0)] += sum;
}

/* The masks must not keep a contraction from its tiles.  */
/* { dg-report product threads vectors {plan~tiles} } */
DAVIT_KERNEL void
product (float *c, const float *a, const float *b, int m, int n, int depth)
{
  long top = davit_program_id (1) * BLOCK, left = davit_program_id (0) * BLOCK;
  for (int i = 0; i < BLOCK; i++)
    for (int j = 0; j < BLOCK; j++)
      if (top + i < m && left + j < n)
        {
          float sum = 0;
          for (int k = 0; k < depth; k++)
            sum += a[(top + i) * depth + k] * b[k * n + left + j];
          c[(top + i) * n + left + j] = sum;
        }
}

/* The two halves of each row lie between each other across the grid, but not
   within a program.  */
/* { dg-report halves threads vectors calls.original==0 variants~vouched } */
DAVIT_KERNEL void
halves (float *left, float *right, int width)
{
  long base = davit_program_id (0) * 2 * width;
  float total = davit_sum (right + base, width);
  for (int k = 0; k < width; k++)
    left[base + k] = right[base + k] / total;
}

/* It sums what it has written, whose length is not known in advance.  */
/* { dg-report normalise threads vectors variants!~vouched } */
DAVIT_KERNEL void
normalise (float *x, int width)
{
  float *row = x + davit_program_id (0) * width;
  for (int k = 0; k < width; k++)
    row[k] *= row[k];
  row[0] = davit_sum (row, width);
}

int
main (void)
{
  const long lengths[] = { -3, 0, 1, 47, 48, 49, 200, COUNT };
  int *out = TEST_ZEROS (int, COUNT);
  long *sums = TEST_ZEROS (long, PROGRAMS);
  for (int i = 0; i < 8; i++)
    for (int from = -50; from < 300; from += 49)
      {
        long n = lengths[i];
        int *x = TEST_ARRAY (int, n > 0 ? n : 0, -99, 99);
        DAVIT_LAUNCH (forms, (PROGRAMS), out, sums, x, from, n);
      }
  TEST_PRINT (out, COUNT);
  TEST_PRINT (sums, PROGRAMS);

  float *a = TEST_ARRAY (float, 101 * 40, -1, 1);
  float *b = TEST_ARRAY (float, 40 * 77, -1, 1), *c = TEST_ZEROS (float, 7777);
  DAVIT_LAUNCH (product, (3, 3), c, a, b, 101, 77, 40);
  TEST_PRINT (c, 7777);

  float *rows = TEST_ARRAY (float, 9 * 600, 1, 2);
  DAVIT_LAUNCH (halves, (9), rows, rows + 300, 300);
  DAVIT_LAUNCH (normalise, (9), rows, 600);
  TEST_PRINT (rows, 9 * 600);
}
