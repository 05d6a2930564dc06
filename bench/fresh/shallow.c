/* Shallow water in one dimension, by the Lax-Friedrichs scheme.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

static double
flux (double depth, double flow)
{
  return flow * flow / depth + 4.905 * depth * depth;
}

BENCH_KERNEL void
shallow (long cells, int steps, double *h, double *q, double *new_h,
         double *new_q, double ratio)
{
  while (steps-- > 0)
    {
#pragma omp parallel for
      for (long i = 1; i < cells - 1; i++)
        {
          new_h[i] = (h[i - 1] + h[i + 1] - ratio * (q[i + 1] - q[i - 1])) / 2;
          new_q[i] = (q[i - 1] + q[i + 1]
                      - ratio
                            * (flux (h[i + 1], q[i + 1])
                               - flux (h[i - 1], q[i - 1])))
                     / 2;
        }

#pragma omp parallel for
      for (long i = 1; i < cells - 1; i++)
        {
          h[i] = new_h[i];
          q[i] = new_q[i];
        }
      h[0] = h[1];
      q[0] = -q[1];
      h[cells - 1] = h[cells - 2];
      q[cells - 1] = -q[cells - 2];
    }
}

void
benchmark (void)
{
  long cells = bench_size (100003) + 2;
  double *h = IN_OUT (double, cells, 1, 1.1), *q = OUTPUT (double, cells);
  double *new_h = OUTPUT (double, cells), *new_q = OUTPUT (double, cells);
  while (bench_repeat ())
    shallow (cells, bench_value (200), h, q, new_h, new_q, 0.1);
}
