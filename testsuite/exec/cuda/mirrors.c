/* Arrays that overlap, grow from nest to nest, or are touched by the host.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* The later nests reach further, and read what the earlier ones wrote.
   { dg-report widen cuda } */
KERNEL void
widen (long n, int *a, int *out)
{
  for (long i = n; i < 2 * n; i++)
    a[i] = a[i] * 2 + 1;
  long first = a[n + 5] % 7;
  for (long i = 0; i < 3 * n - 7; i++)
    out[i] = a[i + first] + a[i];
  a[1] = out[n + 2];
  a[n + 1] = out[3];
  for (long i = 0; i < 2 * n; i++)
    a[i] += out[i + 1];
}

/* { dg-report add_rows cuda } */
KERNEL void
add_rows (long rows, long n, float **c, float **a)
{
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < n; j++)
      c[i][j] += a[i][j];
}

/* The first nest makes the table that the second one follows.
   { dg-report through_new_rows cuda } */
KERNEL void
through_new_rows (long rows, long n, float **table, float *slab)
{
  for (long i = 0; i < rows; i++)
    table[i] = slab + (rows - 1 - i) * n;
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < n; j++)
      table[i][j] += (float)i;
}

/* Each step asks what an earlier one did, until the table changes.
   { dg-report rotate cuda } */
KERNEL void
rotate (long steps, long rows, long n, float **from, float **into)
{
  for (long step = 0; step < steps; step++)
    {
      for (long i = 0; i < rows; i++)
        for (long j = 0; j < n; j++)
          into[i][j] += from[i][j] / 2;
      if (step == 5)
        from[0] = from[rows];
      float **swapped = from;
      from = into, into = swapped;
    }
}

int
main (void)
{
  enum
  {
    N = 1003,
    ROWS = 37
  };
  int *a = TEST_ARRAY (int, 3 * N, 0, 1000), *out = TEST_ZEROS (int, 3 * N);
  widen (N, a, out);
  TEST_PRINT (a, 3 * N);
  TEST_PRINT (out, 3 * N);

  /* Guard pages lie between these rows.  */
  float *c[ROWS], *b[ROWS];
  for (int i = 0; i < ROWS; i++)
    c[i] = TEST_ARRAY (float, N, -1, 1), b[i] = TEST_ARRAY (float, N, -1, 1);
  add_rows (ROWS, N, c, b);
  for (int i = 0; i < ROWS; i += 6)
    TEST_PRINT (c[i], N);
  float *spare = b[0];
  rotate (40, ROWS - 1, 50, c, b);
  TEST_PRINT (c[0], N);
  TEST_PRINT (b[0], N);
  TEST_PRINT (spare, N);

  /* These take turns in one array, with a few bytes between them.  */
  float *slab = TEST_ARRAY (float, 2 * ROWS * 104, -1, 1);
  for (int i = 0; i < ROWS; i++)
    c[i] = slab + 2 * i * 104, b[i] = c[i] + 104;
  add_rows (ROWS, 100, c, b);
  TEST_PRINT (slab, 2 * ROWS * 104);

  float *table[ROWS] = { 0 };
  through_new_rows (ROWS, 100, table, slab);
  TEST_PRINT (slab, 2 * ROWS * 104);
}
