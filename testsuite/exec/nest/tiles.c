/* Contractions in several orders and shapes get register tiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report scaled_first threads {plan~tiles of} } */
KERNEL void
scaled_first (int m, int n, double *c, const double *a, const double *b)
{
  for (int i = 0; i < m; i++)
    {
      for (int j = 0; j < n; j++)
        c[i * n + j] *= 0.5;
      for (int k = 0; k < m; k++)
        for (int j = 0; j < n; j++)
          c[i * n + j] += a[i * m + k] * b[k * n + j];
    }
}

/* { dg-report lower_half threads {plan~tiles of} } */
KERNEL void
lower_half (int n, int depth, double *c, const double *a)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      for (int k = 0; k < depth; k++)
        c[i * n + j] += a[i * depth + k] * a[j * depth + k];
}

/* { dg-report upper_half threads {plan~tiles of} } */
KERNEL void
upper_half (int n, int depth, double *c, const double *a)
{
  for (int k = 0; k < depth; k++)
    for (int i = 0; i < n; i++)
      for (int j = i; j < n; j++)
        c[i * n + j] += a[k * n + i] * a[k * n + j];
}

/* { dg-report quantised threads {plan~tiles of} } */
KERNEL void
quantised (int m, int n, int *c, const signed char *a, const signed char *b)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        int sum = 0;
        for (int k = 0; k < m; k++)
          sum += a[i * m + k] * b[j * m + k];
        c[i * n + j] = sum;
      }
}

/* Each point is read once for every centre.  */
/* { dg-report nearest threads vectors } */
KERNEL void
nearest (int n, int depth, int *label, const double *point,
         const double *centre)
{
  for (int i = 0; i < n; i++)
    {
      double least = 1e9;
      for (int c = 0; c < 40; c++)
        {
          double sum = 0;
          for (int d = 0; d < depth; d++)
            sum += point[i * depth + d] * centre[c * depth + d];
          if (sum < least)
            {
              least = sum;
              label[i] = c;
            }
        }
    }
}

int
main (void)
{
  enum
  {
    M = 45,
    N = 71,
    CELLS = M * N,
    SQUARE = N * N
  };
  double *a = TEST_ARRAY (double, CELLS, -1, 1),
                          *b = TEST_ARRAY (double, CELLS, -1, 1);
  double *c = TEST_ARRAY (double, SQUARE, -1, 1);
  int *whole = TEST_ZEROS (int, CELLS);
  scaled_first (M, N, c + SQUARE - CELLS, a, b);
  lower_half (N, M, c, a);
  upper_half (N, M, c, a);
  TEST_PRINT (c, SQUARE);
  quantised (M, N, whole,
             TEST_ARRAY (signed char, CELLS, -99, 99),
                         TEST_ARRAY (signed char, CELLS, -99, 99));
  nearest (N, M, whole, a, b);
  TEST_PRINT (whole, CELLS);
}
