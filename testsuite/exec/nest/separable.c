/* Integer filters whose weights have rank one run down, and then across.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report blur threads vectors {plan~down, then across} } */
/* { dg-cuda blur cuda } */
KERNEL void
blur (int height, int width, uint8_t *y, const uint8_t *x, const int *weights)
{
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++)
      {
        int sum = 128;
        for (int r = 0; r < 5; r++)
          for (int c = 0; c < 5; c++)
            sum += weights[r] * weights[c + 1]
                   * x[(row + r) * (width + 4) + column + c];
        y[row * width + column] = sum >> 8;
      }
}

static inline int
clamp (int i, int n)
{
  return i < 0 ? 0 : i >= n ? n - 1 : i;
}

/* Its weights have both signs, and its middle column has none.  */
/* { dg-report slope threads vectors {plan~down, then across} } */
/* { dg-cuda slope cuda } */
KERNEL void
slope (int height, int width, int *y, const short *x)
{
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++)
      {
        int sum = row;
        for (int r = -2; r <= 2; r++)
          for (int c = -2; c <= 2; c++)
            sum -= (5 - r * r) * c
                   * x[clamp (row + r, height) * width
                       + clamp (column + c, width)];
        y[row * width + column] = sum;
      }
}

/* { dg-report cone threads vectors {plan!~then across} } */
KERNEL void
cone (int height, int width, int *y, const uint8_t *x)
{
  for (int row = 0; row < height; row++)
    for (int column = 0; column < width; column++)
      {
        int sum = 0;
        for (int r = 0; r < 5; r++)
          for (int c = 0; c < 5; c++)
            sum += (1 + r + c) * x[(row + r) * (width + 4) + column + c];
        y[row * width + column] = sum;
      }
}

static void
run (int height, int width)
{
  int all = height * width;
  uint8_t *x = TEST_ARRAY (uint8_t, (height + 4) * (width + 4), 0, 256),
                                     *y = TEST_ZEROS (uint8_t, all);
  blur (height, width, y, x, TEST_ARRAY (int, 6, -900, 900));
  TEST_PRINT (y, all);
  int *sums = TEST_ZEROS (int, all);
  slope (height, width, sums, TEST_ARRAY (short, all, -32768, 32768));
  TEST_PRINT (sums, all);
  cone (height, width, sums, x);
  TEST_PRINT (sums, all);
}

int
main (void)
{
  run (41, 2049);
  run (67, 131);
}
