/* The softmax of each row of a matrix, as a grid kernel.  A program keeps its
   row to itself, so the matrix is read once and written once.
   SPDX-License-Identifier: MIT  */

#include <math.h>

#include <davit.h>

/* "relaxed" allows a vector or GPU form of expf.  */
DAVIT_KERNEL_WITH ("relaxed")
DAVIT_CONSTEXPR ("width")
static void
softmax_row (float *y, const float *x, int width)
{
  long base = davit_program_id (0) * width;
  float top = davit_max (x + base, width), powers[width];
  for (int k = 0; k < width; k++)
    powers[k] = expf (x[base + k] - top);
  float total = davit_sum (powers, width);
  for (int k = 0; k < width; k++)
    y[base + k] = powers[k] / total;
}

static void
softmax (float *y, const float *x, long rows, int width)
{
  DAVIT_LAUNCH (softmax_row, (rows), y, x, width);
}
