/* Times either form of `add'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

void
benchmark (void)
{
  long n = bench_size (1000003);
  float *x = INPUT (float, n, -1, 1), *y = INPUT (float, n, -1, 1);
  float *z = OUTPUT (float, n);
  while (bench_repeat ())
    add (z, x, y, n);
}
