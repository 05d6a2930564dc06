/* Times either form of `attention'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

/* Both are relaxed.  The values of a column are all alike, so what is hashed
   is whether each mean of them has come out close to that.  */
void
benchmark (void)
{
  int heads = bench_size (8), n = bench_size (384), width = bench_value (64);
  int count = heads * n * width;
  float *q = INPUT (float, count, -1, 1), *k = INPUT (float, count, -1, 1);
  float *v = INPUT (float, count, 1, 2), *out = INPUT (float, count, 0, 1);
  for (int i = 0; i < count; i++)
    v[i] = v[i % width];
  while (bench_repeat ())
    attention (out, q, k, v, heads, n, width);
  bool *is_close = OUTPUT (bool, count);
  for (int i = 0; i < count; i++)
    is_close[i] = fabsf (out[i] / v[i] - 1) < 1e-4f;
}
