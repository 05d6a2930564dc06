/* Five naive kernels, with run-time sizes and no restrict.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

/* { dg-report matmul threads vectors {plan~tiles of} } */
KERNEL void
matmul (size_t n, float *c, const float *a, const float *b)
{
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++)
      {
        c[i * n + j] = 0;
        for (size_t k = 0; k < n; k++)
          c[i * n + j] += a[i * n + k] * b[k * n + j];
      }
}

/* { dg-report matvec threads vectors } */
KERNEL void
matvec (int rows, int n, float *y, float a[rows][n], const float *x)
{
  for (int i = 0; i < rows; i++)
    {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * x[k];
      y[i] = sum;
    }
}

/* { dg-report convolve threads vectors } */
KERNEL void
convolve (int n, int size, float *out, const float *in, const float *weights)
{
  for (int y = 0; y + size <= n; y++)
    for (int x = 0; x + size <= n; x++)
      {
        float sum = 0;
        for (int v = 0; v < size; v++)
          for (int u = 0; u < size; u++)
            sum += in[(y + v) * n + x + u] * weights[v * size + u];
        out[y * n + x] = sum;
      }
}

/* { dg-report jacobi threads vectors } */
KERNEL void
jacobi (int n, float *next, const float *u)
{
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = (u[(i - 1) * n + j] + u[(i + 1) * n + j]
                         + u[i * n + j - 1] + u[i * n + j + 1])
                        / 4;
}

/* { dg-report attract threads vectors } */
KERNEL void
attract (int n, float *vx, const float *x, const float *y)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (j != i)
        {
          float dx = x[j] - x[i], dy = y[j] - y[i];
          float square = dx * dx + dy * dy;
          vx[i] += dx / (square * sqrtf (square));
        }
}

int
main (void)
{
  enum
  {
    N = 77,
    CELLS = N * N
  };
  float *a = TEST_ARRAY (float, CELLS, -1, 1),
                         *b = TEST_ARRAY (float, CELLS, -1, 1);
  float *out = TEST_ZEROS (float, CELLS);
  matmul (N, out, a, b);
  TEST_PRINT (out, CELLS);
  matvec (N, N, out, (void *)a, b);
  TEST_PRINT (out, CELLS);
  convolve (N, 9, out, a, b);
  TEST_PRINT (out, CELLS);
  jacobi (N, out, a);
  TEST_PRINT (out, CELLS);
  attract (N, out, a, b);
  TEST_PRINT (out, CELLS);
}
