/* A product of matrices of a NARROW type, with sums of type WIDE.  The second
   is transposed, as a layer's weights are.  TO_WIDE converts a factor, and
   TO_NARROW a small whole number.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

RELAXED_KERNEL void
gemm (int n, WIDE *c, const NARROW *a, const NARROW *b)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      {
        WIDE sum = 0;
        for (int k = 0; k < n; k++)
          sum += TO_WIDE (a[i * n + k]) * TO_WIDE (b[j * n + k]);
        c[i * n + j] = sum;
      }
}

void
benchmark (void)
{
  int n = bench_size (1000);
  NARROW *a = INPUT (NARROW, n * n, 0, 16), *b = INPUT (NARROW, n * n, 0, 16);
  WIDE *c = OUTPUT (WIDE, n * n);
  /* Small whole numbers give the same bits in any order.  */
  for (int i = 0; i < n * n; i++)
    {
      a[i] = TO_NARROW ((int)a[i]);
      b[i] = TO_NARROW ((int)b[i]);
    }
  while (bench_repeat ())
    gemm (n, c, a, b);
}
