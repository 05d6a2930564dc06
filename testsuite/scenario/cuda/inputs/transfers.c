/* Calls on the host's arrays, whose copies the simulator counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fenv.h>
#include <math.h>

#include "cases.h"

enum
{
  N = 1000
};

KERNEL void
add (long n, int *y, const int *x)
{
  for (long i = 0; i < n; i++)
    y[i] += x[i];
}

KERNEL void
twice (long n, int *y, const int *x)
{
  for (long i = 0; i < n; i++)
    y[i] = 2 * x[i];
}

KERNEL void
flip (long rows, long columns, int *y, const int *x)
{
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      y[j * rows + i] = x[i * columns + j];
}

/* The second nest cannot be mapped until the first has run.  */
KERNEL void
two_nests (long n, int *a, int *b)
{
  for (long i = 0; i < n; i++)
    b[i] = a[i] + 1;
  long count = n * b[0];
  for (long i = 0; i < count; i++)
    a[i] += b[i];
}

KERNEL void
bump_rows (long rows, long n, int **a)
{
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < n; j++)
      a[i][j] += 1;
}

KERNEL void
follow (long n, int *restrict y, const int *restrict x)
{
  for (long i = 0; i < n; i++)
    {
      int root = (int)i;
      while (x[root] != root)
        root = x[root];
      y[i] = root;
    }
}

KERNEL void
halve (long n, float *a)
{
  for (long i = 0; i < n; i++)
    a[i] /= 2;
}

DAVIT_KERNEL_WITH ("relaxed") void last_digits (long n, float *a)
{
  for (long i = 0; i < n; i++)
    a[i] = (float)((int)(sinf (a[i]) * 0x1p24f) & 7);
}

static void
update (void)
{
  int *y = counting (N);
  add (N, y, counting (N));
  EXPECT (is_line (y, N, 2, 0));
}

static void
repeat (void)
{
  for (int call = 0; call < 20; call++)
    update ();
}

static void
fill (void)
{
  int *y = counting (N);
  twice (N, y, counting (N));
  EXPECT (is_line (y, N, 2, 0));
}

static void
transposed (void)
{
  int *y = counting (2000);
  flip (40, 50, y, counting (2000));
  for (int i = 0; i < 2000; i++)
    EXPECT (y[i] == i % 40 * 50 + i / 40);
}

/* Enough for three chunks.  */
static void
large (void)
{
  const long n = 2 << 20;
  int *y = counting (n);
  add (n, y, counting (n));
  EXPECT (is_line (y, n, 2, 0));
}

static void
nests (void)
{
  int *a = counting (N), *b = counting (N);
  two_nests (N, a, b);
  EXPECT (is_line (a, N, 2, 1) && is_line (b, N, 1, 1));
}

static void
rows_at (long distance)
{
  int *slab = TEST_ZEROS (int, 40 * distance), *table[40];
  for (int i = 0; i < 40; i++)
    table[i] = slab + i * distance;
  bump_rows (40, N, table);
  for (int i = 0; i < 40; i++)
    EXPECT (is_line (table[i], N, 0, 1) && table[i][N] == 0);
}

static void
rows (void)
{
  rows_at (10000);
}

static void
far_rows (void)
{
  rows_at (1 << 20);
}

static void
unbounded (void)
{
  int *y = TEST_ZEROS (int, N);
  follow (N, y, counting (N));
  EXPECT (is_line (y, N, 1, 0));
}

static void
floats (void)
{
  float *a = TEST_ZEROS (float, N);
  a[1] = 3;
  halve (N, a);
  EXPECT (a[1] == 1.5f);
}

static void
rounding (void)
{
  fesetround (FE_UPWARD);
  floats ();
}

/* The GPU's sine is not libm's, to the last bit.  */
static void
rounded (void)
{
  last_digits (N, TEST_ARRAY (float, N, 0, 100));
}

MAIN (CASE (update), CASE (repeat), CASE (fill), CASE (transposed),
      CASE (large), CASE (nests), CASE (rows), CASE (far_rows),
      CASE (unbounded), CASE (floats), CASE (rounding), CASE (rounded))
