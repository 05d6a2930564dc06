/* Times either form of `layernorm'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

void
benchmark (void)
{
  int rows = bench_size (2048), width = bench_size (768);
  float *gain = INPUT (float, width, 0, 2);
  float *bias = INPUT (float, width, -1, 1);
  float *x = INPUT (float, rows * width, -3, 3);
  float *y = OUTPUT (float, rows * width);
  while (bench_repeat ())
    layernorm (y, x, gain, bias, rows, width);
}
