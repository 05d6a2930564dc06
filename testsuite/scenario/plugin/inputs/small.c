/* Kernels of several shapes, whose small calls are counted.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <davit.h>

#include "small.h"

DAVIT_KERNEL void
saxpy (int n, float a, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

DAVIT_KERNEL void
matmul (long m, long n, long l, float *c, const float *a, const float *b)
{
  for (long i = 0; i < m; i++)
    for (long j = 0; j < n; j++)
      {
        float sum = 0;
        for (long k = 0; k < l; k++)
          sum += a[i * l + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
}

DAVIT_KERNEL void
jacobi (int steps, int n, float a[n][n], float b[n][n])
{
  for (int t = 0; t < steps; t++)
    {
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          b[i][j] = a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1];
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          a[i][j] = b[i][j] / 4;
    }
}

DAVIT_KERNEL int
brightest (const struct image *image)
{
  int best = 0;
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++)
      if (image->pixels[y * image->width + x] > best)
        best = image->pixels[y * image->width + x];
  return best;
}

DAVIT_KERNEL void
fixed_size (float *restrict y, const float *restrict x)
{
  for (int i = 0; i < 64; i++)
    y[i] += x[i];
}
