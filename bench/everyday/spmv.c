/* A sparse matrix in compressed rows, times a vector.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct csr
{
  int rows;
  int *start, *column;
  double *value;
};

BENCH_KERNEL void
spmv (double *y, const struct csr *a, const double *x)
{
#pragma omp parallel for
  for (int i = 0; i < a->rows; i++)
    {
      double sum = 0;
      for (int k = a->start[i]; k < a->start[i + 1]; k++)
        sum += a->value[k] * x[a->column[k]];
      y[i] = sum;
    }
}

void
benchmark (void)
{
  int n = bench_size (100000);
  struct csr a = { .rows = n, .start = INPUT (int, n + 1, 4, 40) };
  a.start[0] = 0;
  for (int i = 0; i < n; i++)
    a.start[i + 1] += a.start[i];
  a.column = INPUT (int, a.start[n], 0, n);
  a.value = INPUT (double, a.start[n], -1, 1);
  double *x = INPUT (double, n, -1, 1);
  double *y = OUTPUT (double, n);
  while (bench_repeat ())
    spmv (y, &a, x);
}
