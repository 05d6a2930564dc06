/* The Mandelbrot set: an inner loop whose length depends on the data.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
mandelbrot (int *counts, int width, int height, int limit)
{
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < height; row++)
    for (int col = 0; col < width; col++)
      {
        double re = -2.1 + 3.0 * col / width, im = -1.2 + 2.4 * row / height;
        double x = 0, y = 0;
        int n = 0;
        while (n < limit && x * x + y * y <= 4)
          {
            double next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
            n++;
          }
        counts[row * width + col] = n;
      }
}

void
benchmark (void)
{
  int width = bench_size (900), height = bench_size (700);
  int *counts = OUTPUT (int, width * height);
  while (bench_repeat ())
    mandelbrot (counts, width, height, bench_value (250));
}
