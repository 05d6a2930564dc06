/* The naive triple loop on REAL, or BLAS_GEMM in its place.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

#ifdef WITH_BLAS
#include <cblas.h>
#endif

RELAXED_KERNEL void
gemm (int n, REAL *c, const REAL *a, const REAL *b)
{
#ifdef WITH_BLAS
  BLAS_GEMM (CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n,
             0, c, n);
#else
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        REAL sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
#endif
}

void
benchmark (void)
{
  int n = bench_size (1000);
  REAL *a = INPUT (REAL, n * n, 0, 1);
  REAL *b = INPUT (REAL, n * n, 0, 1);
  REAL *c = OUTPUT (REAL, n * n);
  /* Small whole numbers give the same bits in any order.  */
  for (int i = 0; i < n * n; i++)
    {
      a[i] = (int)(a[i] * 16);
      b[i] = (int)(b[i] * 16);
    }
  while (bench_repeat ())
    gemm (n, c, a, b);
}
