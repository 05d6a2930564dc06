/* The sum of an array, in any order.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

RELAXED_KERNEL float
sum (size_t n, const float *in)
{
  float total = 0;
  for (size_t i = 0; i < n; i++)
    total += in[i];
  return total;
}

void
benchmark (void)
{
  size_t n = bench_size (1 << 28);
  float *in = INPUT (float, n, 0, 1);
  float *total = OUTPUT (float, 1);
  while (bench_repeat ())
    *total = sum (n, in);
}
