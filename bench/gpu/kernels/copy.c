/* A plain copy, to set against the driver's own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
copy (size_t n, float *out, const float *in)
{
  for (size_t i = 0; i < n; i++)
    out[i] = in[i];
}

void
benchmark (void)
{
  size_t n = bench_size (1 << 27);
  float *in = INPUT (float, n, -1, 1);
  float *out = OUTPUT (float, n);
  while (bench_repeat ())
    copy (n, out, in);
}
