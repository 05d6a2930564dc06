/* Every way to count a loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1002
};

/* { dg-report while_loop threads vectors } */
KERNEL int
while_loop (int n, float *x)
{
  int i = 0;
  while (i < n)
    x[i++] *= 3;
  return i;
}

/* { dg-report do_loop threads vectors } */
KERNEL void
do_loop (int n, float *x)
{
  int i = 0;
  do
    x[i] += (float)i;
  while (++i < n);
}

/* { dg-report downwards threads } */
KERNEL void
downwards (size_t n, float *x)
{
  for (size_t i = n; i-- > 0;)
    x[i] -= (float)i;
  for (long i = (long)n - 1; i >= 0; i -= 3)
    x[i] /= 7;
}

/* { dg-report run_time_step threads } */
KERNEL int
run_time_step (int n, int step, float *x)
{
  int i;
  for (i = 1; i <= n - 1; i += step)
    x[i] = -x[i];
  return i;
}

/* { dg-report run_time_step_down threads } */
KERNEL long
run_time_step_down (long n, long step, float *x)
{
  long i;
  for (i = n - 1; i > -2; i -= step)
    x[i + 1] += (float)i;
  return i;
}

/* { dg-report not_equal threads vectors } */
KERNEL void
not_equal (unsigned from, unsigned to, float *x)
{
  for (unsigned i = from; i != to; i++)
    x[i] += 0.1f;
}

/* { dg-report narrow_counters threads } */
KERNEL void
narrow_counters (unsigned char rows, short columns, float *x)
{
  for (unsigned char i = 0; i < rows; i++)
    for (short j = 0; j < columns; j++)
      x[i * columns + j] += (float)(i - j);
}

/* { dg-report pointer_walk threads vectors } */
KERNEL float *
pointer_walk (float *to, const float *from, const float *end)
{
  while (from != end)
    *to++ = *from++ * 2;
  return to;
}

/* { dg-report row_walk threads vectors } */
KERNEL void
row_walk (int rows, int width, int pitch, float *x)
{
  for (; rows > 0; rows--, x += pitch)
    for (float *p = x; p < x + width; p++)
      *p += (float)rows;
}

int
main (void)
{
  float *x = TEST_ARRAY (float, N, -1, 1), *y = TEST_ZEROS (float, N);
  printf ("%d\n", while_loop (N, x));
  do_loop (N, x);
  downwards (N, x);
  printf ("%d\n", run_time_step (N, 5, x));
  printf ("%ld\n", run_time_step_down (N - 1, 7, x));
  not_equal (3, N, x);
  narrow_counters (200, 5, x);
  printf ("%td\n", pointer_walk (y, x, x + N) - y);
  row_walk (20, 47, 50, y);
  TEST_PRINT (y, N);
}
