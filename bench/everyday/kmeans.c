/* The assignment step of k-means, which counts the points that moved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bench.h"

static float
squared_distance (const float *a, const float *b, int dims)
{
  float sum = 0;
  for (int d = 0; d < dims; d++)
    sum += (a[d] - b[d]) * (a[d] - b[d]);
  return sum;
}

BENCH_KERNEL int
kmeans (int *labels, const float *points, const float *centres, int n, int k,
        int dims)
{
  int moved = 0;
#pragma omp parallel for reduction(+ : moved)
  for (int i = 0; i < n; i++)
    {
      int nearest = 0;
      float least = INFINITY;
      for (int c = 0; c < k; c++)
        {
          float distance
              = squared_distance (&points[i * dims], &centres[c * dims], dims);
          if (distance < least)
            {
              least = distance;
              nearest = c;
            }
        }
      if (labels[i] != nearest)
        moved++;
      labels[i] = nearest;
    }
  return moved;
}

void
benchmark (void)
{
  int n = bench_size (150000), k = bench_value (40), dims = bench_value (12);
  float *points = INPUT (float, n * dims, 0, 1);
  float *centres = INPUT (float, k * dims, 0, 1);
  int *labels = OUTPUT (int, n);
  int *moved = OUTPUT (int, 1);
  while (bench_repeat ())
    *moved = kmeans (labels, points, centres, n, k, dims);
}
