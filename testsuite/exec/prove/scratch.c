/* Buffers that every iteration fills anew, and some that only seem so.  Each
   is printed too, since the last iteration's contents must stay there.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report solve_columns threads vectors reason==null } */
KERNEL void
solve_columns (int n, double *u, double *upper, double *right)
{
  for (int j = 0; j < n; j++)
    {
      upper[0] = -0.2, right[0] = u[j];
      for (int i = 1; i < n; i++)
        {
          double pivot = 1.6 + 0.3 * upper[i - 1];
          upper[i] = -0.3 / pivot;
          right[i] = (u[i * n + j] + 0.3 * right[i - 1]) / pivot;
        }
      u[(n - 1) * n + j] = right[n - 1];
      for (int i = n - 2; i >= 0; i--)
        u[i * n + j] = right[i] - upper[i] * u[(i + 1) * n + j];
    }
}

/* { dg-report halves threads reason==null } */
KERNEL void
halves (int n, int half, float *a, float *line)
{
  for (int x = 0; x < n; x++)
    {
      for (int y = half - 1; y >= 0; y--)
        {
          line[y] = a[2 * y * n + x] + a[(2 * y + 1) * n + x];
          line[half + y] = a[2 * y * n + x] - a[(2 * y + 1) * n + x];
        }
      for (int y = 0; y < 2 * half; y++)
        a[y * n + x] = line[y];
    }
}

/* { dg-report growing threads reason==null } */
KERNEL void
growing (int heads, int n, float *out, const float *in, float *scores)
{
  for (int h = 0; h < heads; h++)
    for (int t = 0; t < n; t++)
      {
        for (int s = 0; s <= t; s++)
          scores[s] = in[h * n + s] * in[h * n + t];
        for (int s = 0; s <= t; s++)
          out[h * n + t] += scores[t - s] * (float)s;
      }
}

/* { dg-report medians threads vectors reason==null } */
KERNEL void
medians (int n, uint8_t *out, const uint8_t *in, uint8_t *window)
{
  for (int x = 0; x < n - 8; x++)
    {
      for (int k = 0; k < 9; k++)
        window[k] = in[x + k];
      for (int i = 1, j; i < 9; i++)
        {
          uint8_t key = window[i];
          for (j = i; j > 0 && window[j - 1] > key; j--)
            window[j] = window[j - 1];
          window[j] = key;
        }
      out[x] = window[4];
    }
}

/* The last iteration leaves most of the buffer to earlier ones.  */
/* { dg-report shrinking cpu {plan~^line 82} } */
KERNEL void
shrinking (int n, float *out, const float *in, float *line)
{
  for (int t = 0; t < n; t++)
    {
      for (int s = 0; s < n - t; s++)
        line[s] = in[s] * in[t];
      out[t] = line[0] + line[n - t - 1];
    }
}

/* { dg-report looks_ahead reason==dependence } */
KERNEL void
looks_ahead (int n, float *out, const float *in, float *line)
{
  for (int t = 0; t < n; t++)
    {
      for (int s = 0; s < n - 1; s++)
        line[s] = in[t], line[s] += line[s + 1];
      out[t] = line[0];
    }
}

/* Only the call knows whether it reads past what it fills.  */
/* { dg-report reads_part calls.cpu==1 calls.original==1 } */
/* { dg-cuda reads_part calls.cuda==1 } */
KERNEL void
reads_part (int n, int filled, int read, float *out, float *line)
{
  for (int t = 0; t < n; t++)
    {
      for (int s = 0; s < filled; s++)
        line[s] = out[t] * (float)s;
      for (int s = 0; s < read; s++)
        out[t] += line[s];
    }
}

int
main (void)
{
  enum
  {
    N = 70,
    CELLS = N * N
  };
  double *u = TEST_ARRAY (double, CELLS, -1, 1);
  double *upper = TEST_ZEROS (double, N), *right = TEST_ZEROS (double, N);
  solve_columns (N, u, upper, right);
  TEST_PRINT (u, CELLS);
  TEST_PRINT (upper, N);
  TEST_PRINT (right, N);

  float *a = TEST_ARRAY (float, CELLS, -1, 1);
  float *out = TEST_ZEROS (float, CELLS), *line = TEST_ZEROS (float, N);
  halves (N, N / 2, a, line);
  TEST_PRINT (a, CELLS);
  TEST_PRINT (line, N);
  growing (40, N, out, a, line);
  TEST_PRINT (line, N);
  shrinking (N, out, a, line);
  TEST_PRINT (line, N);
  TEST_PRINT (out, CELLS);
  looks_ahead (N, out, a, line);
  TEST_PRINT (line, N);
  reads_part (N, 50, 40, out, line);
  reads_part (N, 40, 50, out, line);
  TEST_PRINT (line, N);
  TEST_PRINT (out, CELLS);

  uint8_t *in = TEST_ARRAY (uint8_t, 999, 0, 256);
  uint8_t *middles = TEST_ZEROS (uint8_t, 991);
  uint8_t *window = TEST_ZEROS (uint8_t, 9);
  medians (999, middles, in, window);
  TEST_PRINT (middles, 991);
  TEST_PRINT (window, 9);
}
