/* Red-black relaxation of Poisson's equation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
redblack (float *u, const float *source, int n, int sweeps)
{
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int colour = 0; colour < 2; colour++)
#pragma omp parallel for
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          if ((i + j) % 2 == colour)
            u[i * n + j]
                = 0.25f
                  * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1]
                     + u[i * n + j + 1] - source[i * n + j]);
}

void
benchmark (void)
{
  int n = bench_size (700);
  float *source = INPUT (float, n * n, -1, 1),
                         *u = IN_OUT (float, n * n, 0, 1);
  while (bench_repeat ())
    redblack (u, source, n, bench_value (60));
}
