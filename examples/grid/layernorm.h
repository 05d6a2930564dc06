/* Layer normalisation of each row of a matrix, as a grid kernel.  davit_sum
   has a fixed order, so every device gives the same bits.
   SPDX-License-Identifier: MIT  */

#include <math.h>

#include <davit.h>

DAVIT_CONSTEXPR ("width")
static DAVIT_KERNEL void
layernorm_row (float *y, const float *x, const float *gain, const float *bias,
               int width)
{
  long base = davit_program_id (0) * width;
  float mean = davit_sum (x + base, width) / (float)width, squares[width];
  for (int k = 0; k < width; k++)
    squares[k] = (x[base + k] - mean) * (x[base + k] - mean);
  float scale = 1 / sqrtf (davit_sum (squares, width) / (float)width + 1e-5f);
  for (int k = 0; k < width; k++)
    y[base + k] = (x[base + k] - mean) * scale * gain[k] + bias[k];
}

static void
layernorm (float *y, const float *x, const float *gain, const float *bias,
           long rows, int width)
{
  DAVIT_LAUNCH (layernorm_row, (rows), y, x, gain, bias, width);
}
