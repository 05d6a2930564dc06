/* What add.c does, as a plain loop.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
add (float *z, const float *x, const float *y, long n)
{
#pragma omp parallel for
  for (long i = 0; i < n; i++)
    z[i] = x[i] + y[i];
}

#include "add.h"
