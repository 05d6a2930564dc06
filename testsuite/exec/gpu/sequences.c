/* Reductions, histograms, and the values that pass between launches.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* { dg-report statistics cuda } */
KERNEL void
statistics (int m, int n, const short *x, long *out)
{
  long sum = 5;
  unsigned mixed = 1;
  for (int i = 0; i < m; i++)
    for (int j = 0; j <= i && j < n; j++)
      {
        sum += x[i * n + j];
        mixed ^= (unsigned)x[i * n + j] << j % 9;
      }
  out[0] = sum;
  out[1] = mixed;
}

/* The first of equal values wins, in whichever block it lies.  */
/* { dg-report extremes cuda } */
KERNEL int
extremes (int n, const float *x, int *last_negative)
{
  int first = 0, last = -1;
  float least = 1e9f;
  for (int i = 0; i < n; i++)
    {
      if (x[i] < least)
        least = x[i], first = i;
      if (x[i] < 0)
        last = i;
    }
  *last_negative = last;
  return first;
}

/* { dg-report normalise cuda } */
KERNEL void
normalise (int n, float *x)
{
  float top = 0;
  for (int i = 0; i < n; i++)
    top = x[i] > top ? x[i] : top;
  float scale = 1 / top;
  for (int i = 0; i < n; i++)
    x[i] *= scale;
}

/* Most bins lie past those that a block keeps.  */
/* { dg-report count cuda } */
KERNEL void
count (int n, int *bins, long *by_byte, const short *x)
{
  for (int i = 0; i < n; i++)
    {
      bins[x[i]]++;
      by_byte[x[i] & 255] -= i;
    }
}

/* { dg-report converge cuda } */
KERNEL int
converge (int n, int *from, int *to)
{
  int steps = 0;
  for (int changes = 1; changes; steps++)
    {
      changes = 0;
      for (int i = 1; i < n; i++)
        {
          to[i] = from[i] > from[i - 1] + 900 ? from[i - 1] + 900 : from[i];
          changes += to[i] != from[i];
        }
      int *old = from;
      from = to;
      to = old;
    }
  return steps;
}

/* { dg-report eliminate cuda } */
KERNEL void
eliminate (int n, double a[n][n])
{
  for (int k = 0; k < n; k++)
    {
      a[k][k] = __builtin_sqrt (__builtin_fabs (a[k][k]) + n);
      for (int i = k + 1; i < n; i++)
        {
          a[i][k] /= a[k][k];
          for (int j = k + 1; j < n; j++)
            a[i][j] -= a[i][k] * a[k][j];
        }
    }
}

/* The host works out what only its libm can.  */
/* { dg-report drive cuda } */
KERNEL void
drive (int steps, int n, double *now, double *next)
{
  for (int t = 0; t < steps; t++)
    {
      double source = __builtin_sin (t);
      for (int i = 1; i < n; i++)
        next[i] = now[i - 1] + source;
      for (int i = 1; i < n; i++)
        now[i] -= next[i] / 2;
    }
}

/* Some of its arguments are rare ones.  */
/* { dg-report exact_libm cpu cuda_reason==gpu-libm } */
KERNEL void
exact_libm (int n, double *x)
{
  for (int i = 0; i < n; i++)
    x[i] = __builtin_exp (x[i] / 99);
}

int
main (void)
{
  enum
  {
    M = 170,
    N = 150,
    COUNT = M * N
  };
  short *numbers = TEST_ARRAY (short, COUNT, -3000, 9000);
  long out[2];
  statistics (M, N, numbers, out);
  TEST_PRINT (out, 2);

  float *x = TEST_ZEROS (float, COUNT);
  for (int i = 0; i < COUNT; i++)
    x[i] = (float)(numbers[i] >> 10);
  int last, first = extremes (COUNT, x, &last);
  printf ("%d %d\n", first, last);
  normalise (COUNT, x);
  TEST_PRINT (x, COUNT);

  int *bins = TEST_ZEROS (int, 1 << 16);
  long *by_byte = TEST_ZEROS (long, 256);
  count (COUNT, bins + (1 << 15), by_byte, numbers);
  TEST_PRINT (bins, 1 << 16);
  TEST_PRINT (by_byte, 256);

  int *from = TEST_ARRAY (int, 700, 0, 9000), *to = TEST_ZEROS (int, 700);
  printf ("%d\n", converge (700, from, to));
  TEST_PRINT (from, 700);

  double *a = TEST_ARRAY (double, 40 * 40, -1, 1);
  eliminate (40, (void *)a);
  drive (37, 800, a, a + 800);
  exact_libm (1600, a);
  TEST_PRINT (a, 1600);
}
