/* An implicit step of diffusion down each column, through one work array.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
tridiagonal (double *u, double *upper, int rows, int cols, double rate)
{
  /* A reduction is how OpenMP gives each thread its own copy.  */
#pragma omp parallel for reduction(+ : upper[:rows])
  for (int j = 0; j < cols; j++)
    {
      upper[0] = 0;
      for (int i = 1; i < rows; i++)
        {
          double pivot = 1 + 2 * rate + rate * upper[i - 1];
          upper[i] = -rate / pivot;
          u[i * cols + j]
              = (u[i * cols + j] + rate * u[(i - 1) * cols + j]) / pivot;
        }
      for (int i = rows - 2; i > 0; i--)
        u[i * cols + j] -= upper[i] * u[(i + 1) * cols + j];
    }
}

void
benchmark (void)
{
  int rows = bench_size (900), cols = bench_size (1100);
  double *u = IN_OUT (double, rows * cols, 0, 1);
  double *upper = INPUT (double, rows, 0, 1);
  while (bench_repeat ())
    tridiagonal (u, upper, rows, cols, 0.3);
}
