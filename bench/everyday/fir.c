/* A causal FIR filter over 16-bit audio.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

struct filter
{
  int length;
  const float *taps;
};

BENCH_KERNEL void
fir (const struct filter *filter, float *out, const int16_t *in, long count)
{
#pragma omp parallel for
  for (long i = 0; i < count; i++)
    {
      float sum = 0;
      for (int k = 0; k < filter->length; k++)
        if (i - k >= 0)
          sum += filter->taps[k] * in[i - k];
      out[i] = sum / 32768;
    }
}

void
benchmark (void)
{
  long count = bench_size (1000000);
  int length = bench_value (63);
  struct filter filter = { length, INPUT (float, length, -0.1, 0.1) };
  int16_t *in = INPUT (int16_t, count, -30000, 30000);
  float *out = OUTPUT (float, count);
  while (bench_repeat ())
    fir (&filter, out, in, count);
}
