/* The places of the local maxima of a signal that pass a threshold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL size_t
peaks (size_t n, uint32_t *places, const float *signal, float threshold)
{
  size_t found = 0;
  for (size_t i = 1; i + 1 < n; i++)
    if (signal[i] > threshold && signal[i] > signal[i - 1]
        && signal[i] >= signal[i + 1])
      places[found++] = (uint32_t)i;
  return found;
}

void
benchmark (void)
{
  size_t n = bench_size (3000017);
  float *signal = INPUT (float, n, 0, 1);
  uint32_t *places = OUTPUT (uint32_t, n);
  while (bench_repeat ())
    peaks (n, places, signal, 0.9f);
}
