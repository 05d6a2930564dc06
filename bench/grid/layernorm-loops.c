/* What layernorm.c does, as plain loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

BENCH_KERNEL void
layernorm (float *y, const float *x, const float *gain, const float *bias,
           long rows, int width)
{
#pragma omp parallel for
  for (long row = 0; row < rows; row++)
    {
      long base = row * width;
      float sum = 0, squares = 0;
      for (int k = 0; k < width; k++)
        sum += x[base + k];
      float mean = sum / width;
      for (int k = 0; k < width; k++)
        squares += (x[base + k] - mean) * (x[base + k] - mean);
      float scale = 1 / sqrtf (squares / width + 1e-5f);
      for (int k = 0; k < width; k++)
        y[base + k] = (x[base + k] - mean) * scale * gain[k] + bias[k];
    }
}

#include "layernorm.h"
