/* What softmax.c does, as plain loops.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

DAVIT_KERNEL_WITH ("relaxed")
KEPT_APART void
softmax (float *y, const float *x, long rows, int width)
{
#pragma omp parallel for
  for (long row = 0; row < rows; row++)
    {
      long base = row * width;
      float top = x[base], total = 0;
      for (int k = 0; k < width; k++)
        top = x[base + k] > top ? x[base + k] : top;
      for (int k = 0; k < width; k++)
        total += y[base + k] = expf (x[base + k] - top);
      for (int k = 0; k < width; k++)
        y[base + k] /= total;
    }
}

#include "softmax.h"
