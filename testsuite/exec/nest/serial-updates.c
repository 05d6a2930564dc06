/* Loops in vectors whose updates may meet, and so are made lane by lane.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

/* { dg-report distances threads plan~serial } */
KERNEL void
distances (int n, int *counts, const float *x, const float *y)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      {
        float dx = x[i] - x[j], dy = y[i] - y[j];
        float distance = sqrtf (dx * dx + dy * dy) / (1 + x[i] * x[j]);
        if (distance < 0.5f)
          counts[(int)(distance * 64) & 31]++;
      }
}

/* { dg-report patterns threads plan~serial } */
KERNEL void
patterns (int height, int width, int *counts, const float *image)
{
  static const int across[] = { -1, 0, 1, 1, 1, 0, -1, -1 };
  static const int down[] = { -1, -1, -1, 0, 1, 1, 1, 0 };
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++)
      {
        int code = 0;
        for (int k = 0; k < 8; k++)
          code |= (image[(y + down[k]) * width + x + across[k]]
                   > image[y * width + x])
                  << k;
        counts[code]++;
      }
}

/* The sums of floats show any change of order.  With many rows, each lane
   might take one.  */
/* { dg-report deposit threads plan~serial } */
KERNEL void
deposit (int rows, int n, float (*grids)[17], const float *x)
{
  for (int row = 0; row < rows; row++)
    for (int i = 0; i < n; i++)
      {
        float place = 16 * sqrtf (x[row * n + i] / (1 + x[i]));
        int cell = (int)place & 15;
        grids[row][cell] += (float)cell + 1 - place;
        grids[row][cell + 1] += place - (float)cell;
      }
}

int
main (void)
{
  enum
  {
    ROWS = 40,
    N = 203
  };
  float *x = TEST_ARRAY (float, ROWS *N, 0, 1);
  int *counts = TEST_ZEROS (int, 256);
  distances (N, counts, x, x + N);
  patterns (ROWS, N, counts, x);
  TEST_PRINT (counts, 256);
  float *grids = TEST_ZEROS (float, ROWS * 17);
  deposit (3, ROWS / 3 * N, (void *)grids, x);
  TEST_PRINT (grids, ROWS * 17);
}
