/* The power of a signal at many frequencies, by Goertzel's recurrence.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
goertzel (unsigned bins, unsigned length, double *power,
          const double *twice_cosine, const int16_t *samples)
{
#pragma omp parallel for
  for (unsigned bin = 0; bin < bins; bin++)
    {
      double last = 0, before = 0;
      for (const int16_t *s = samples; s != samples + length; s++)
        {
          double now = *s / 32768.0 + twice_cosine[bin] * last - before;
          before = last;
          last = now;
        }
      power[bin]
          = last * last + before * before - twice_cosine[bin] * last * before;
    }
}

void
benchmark (void)
{
  unsigned bins = bench_size (333), length = bench_size (44100);
  double *twice_cosine = INPUT (double, bins, -2, 2),
                                *power = OUTPUT (double, bins);
  int16_t *samples = INPUT (int16_t, length, -9000, 9000);
  while (bench_repeat ())
    goertzel (bins, length, power, twice_cosine, samples);
}
