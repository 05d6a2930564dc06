/* Matrix times vector, with a float accumulator.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
matvec (int rows, int cols, float *y, const float *a, const float *x)
{
#pragma omp parallel for
  for (int i = 0; i < rows; i++)
    {
      float sum = 0;
      for (int j = 0; j < cols; j++)
        sum += a[i * cols + j] * x[j];
      y[i] = sum;
    }
}

void
benchmark (void)
{
  int rows = bench_size (2000), cols = bench_size (1500);
  float *a = INPUT (float, rows * cols, -1, 1);
  float *x = INPUT (float, cols, -1, 1);
  float *y = OUTPUT (float, rows);
  while (bench_repeat ())
    matvec (rows, cols, y, a, x);
}
