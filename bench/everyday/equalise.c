/* Histogram equalisation: count, accumulate, look up.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
equalise (uint8_t *out, const uint8_t *in, size_t count)
{
  unsigned histogram[256] = { 0 };
#pragma omp parallel for reduction(+ : histogram)
  for (size_t i = 0; i < count; i++)
    histogram[in[i]]++;

  uint8_t table[256];
  size_t seen = 0;
  for (int level = 0; level < 256; level++)
    {
      seen += histogram[level];
      table[level] = seen * 255 / count;
    }
#pragma omp parallel for
  for (size_t i = 0; i < count; i++)
    out[i] = table[in[i]];
}

void
benchmark (void)
{
  size_t count = bench_size (8000000);
  uint8_t *in = INPUT (uint8_t, count, 30, 200);
  uint8_t *out = OUTPUT (uint8_t, count);
  while (bench_repeat ())
    equalise (out, in, count);
}
