/* What the optimiser and its guards refuse gives plain GCC's bits, and a
   reason.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report shifted_arguments original reason==overlap } */
KERNEL void
shifted_arguments (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] / 2 + 1;
}

/* { dg-report running original reason==dependence } */
KERNEL void
running (int n, float *y)
{
  for (int i = 1; i < n; i++)
    y[i] += y[i - 1];
}

/* { dg-report sum original reason==float-reduction } */
KERNEL float
sum (int n, const float *x)
{
  float total = 0;
  for (int i = 0; i < n; i++)
    total += x[i];
  return total;
}

/* { dg-report horner original reason==recurrence } */
KERNEL float
horner (int n, const float *x)
{
  float value = 0;
  for (int i = 0; i < n; i++)
    value = value / 2 + x[i];
  return value;
}

/* { dg-report first_above original reason==uncounted } */
KERNEL int
first_above (const float *x, float limit)
{
  int i = 0;
  while (x[i] < limit)
    i++;
  return i;
}

/* { dg-report follow original reason==unbounded-access } */
KERNEL void
follow (int n, float *y, const float *x, int *next)
{
  for (int i = 0; i < n; i++)
    {
      y[i] = x[next[i]];
      next[i + 1] = i;
    }
}

/* { dg-report long_rows reason==subscript variants~levels } */
KERNEL void
long_rows (int rows, int width, int pitch, float *y)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      y[i * pitch + j] = y[i * pitch + j] / 2 + (float)i;
}

#define TEN(step)                                                             \
  step (0) step (1) step (2) step (3) step (4) step (5) step (6) step (7)     \
      step (8) step (9)
#define COLUMN(k) y[i + (k)] += y[i + (k) + 10];
#define ROWS                                                                  \
  TEN (COLUMN) y += pitch;                                                    \
  TEN (COLUMN) y += pitch;                                                    \
  TEN (COLUMN) y -= 2 * pitch;

/* { dg-report sprawling original reason==too-complex } */
KERNEL void
sprawling (int n, int pitch, float *y)
{
  for (int i = 0; i < n; i++)
    {
      ROWS ROWS ROWS ROWS ROWS ROWS ROWS ROWS
    }
}

int
main (void)
{
  enum
  {
    N = 2500
  };
  float *x = TEST_ARRAY (float, N, -1, 1), *y = TEST_ARRAY (float, N, -1, 1);

  shifted_arguments (N - 1, y + 1, y);
  TEST_PRINT (y, N);
  running (N, y);
  TEST_PRINT (y, N);
  printf ("%a %a %d\n", sum (N, x), horner (N, x), first_above (x, 0.99f));
  follow (N, y, x, TEST_ARRAY (int, N + 1, 0, N));
  long_rows (40, 60, 50, y);
  TEST_PRINT (y, N);

  sprawling (2, 100, x);
  TEST_PRINT (x, N);
}
