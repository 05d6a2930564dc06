/* Times either form of `softmax'.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

/* Both are relaxed, so what is hashed is only whether each element is within
   one part in 100,000 of the answer in double.  */
static void
hash_accuracy (const float *y, const float *x, int rows, int width)
{
  bool *is_close = OUTPUT (bool, rows * width);
  for (int base = 0; base < rows * width; base += width)
    {
      double total = 0;
      for (int k = base; k < base + width; k++)
        total += exp (x[k]);
      for (int k = base; k < base + width; k++)
        is_close[k] = fabs (y[k] * total / exp (x[k]) - 1) < 1e-5;
    }
}

void
benchmark (void)
{
  int rows = bench_size (2000), width = bench_size (1000);
  float *x = INPUT (float, rows * width, -5, 5);
  float *y = INPUT (float, rows * width, 0, 1);
  while (bench_repeat ())
    softmax (y, x, rows, width);
  hash_accuracy (y, x, rows, width);
}
