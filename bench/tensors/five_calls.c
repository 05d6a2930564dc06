/* Five element-wise functions in a row, through temporary arrays.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "tensor.h"

KEPT_APART static void
multiply (int n, float *y, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    y[i] = a[i] * b[i];
}

KEPT_APART static void
add (int n, float *y, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    y[i] = a[i] + b[i];
}

KEPT_APART static void
rectify (int n, float *y, const float *a)
{
  for (int i = 0; i < n; i++)
    y[i] = a[i] > 0 ? a[i] : 0;
}

BENCH_KERNEL void
chain (int n, float *y, const float *a, const float *b, const float *c)
{
  float *first = malloc (n * sizeof *first);
  float *second = malloc (n * sizeof *second);
  multiply (n, first, a, b);
  add (n, second, first, c);
  rectify (n, first, second);
  multiply (n, second, first, a);
  add (n, y, second, b);
  free (first);
  free (second);
}

void
benchmark (void)
{
  int n = bench_size (2048) * bench_size (2048);
  TENSOR (float32, a, -1, 1, n);
  TENSOR (float32, b, -1, 1, n);
  TENSOR (float32, c, -1, 1, n);
  RESULT (float32, n);
  while (bench_repeat ())
    chain (n, out, a, b, c);
}
