/* Times either form of `matmul'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

void
benchmark (void)
{
  long n = bench_size (600);
  float *a = INPUT (float, n * n, -1, 1), *b = INPUT (float, n * n, -1, 1);
  float *c = OUTPUT (float, n * n);
  while (bench_repeat ())
    matmul (c, a, b, n, n, n);
}
