/* An `inline' function with no external definition still links.  */
/* { dg-options "-O2" } */

#include "test.h"

/* { dg-report blend cpu vectors } */
KERNEL inline void
blend (int rows, int columns, float *y, const float *x, float a, float b)
{
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      y[i * columns + j] = a * y[i * columns + j] + b * x[i * columns + j];
}

void
blend_twice (int n, float *y, const float *x)
{
  blend (n, n, y, x, 2, 3);
  blend (n, n + 1, y, x, 5, 7);
}

int
main (void)
{
  float *x = TEST_ARRAY (float, 10100, -1, 1), *y = TEST_ZEROS (float, 10100);
  blend_twice (100, y, x);
  TEST_PRINT (y, 10100);
}
