/* Loops whose parts of an array are found at run time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define SCALE_ROWS                                                            \
  for (int r = 0; r < n; r++)                                                 \
    for (int k = at[r]; k < at[r] + count[r]; k++)                            \
  v[k] = v[k] / 2 + r

/* { dg-report rising threads {plan~parts checked} } */
KERNEL void
rising (int n, const int *at, const int *count, double *v)
{
  SCALE_ROWS;
}

/* { dg-report colliding cpu {plan~parts checked} } */
KERNEL void
colliding (int n, const int *at, const int *count, double *v)
{
  SCALE_ROWS;
}

/* { dg-report butterflies threads vectors plan~interchanged } */
KERNEL void
butterflies (int n, float *z)
{
  for (int h = 1; h < n; h *= 2)
    {
      float w = 1;
      for (int o = 0; o < h; o++, w *= 0.999f)
        for (int g = 0; g < n; g += 2 * h)
          {
            float t = w * z[g + o + h];
            z[g + o + h] = z[g + o] - t;
            z[g + o] += t;
          }
    }
}

/* { dg-report pixels threads vectors {plan~rows joined} } */
KERNEL void
pixels (int width, int depth, uint8_t *to, const float *from)
{
  for (int x = 0; x < width; x++)
    for (int c = 0; c < depth; c++)
      to[x * depth + c] = (uint8_t)(from[x * depth + c] * 255);
}

/* { dg-report blend threads vectors {plan~as words} } */
KERNEL void
blend (int n, uint8_t *to, const uint8_t *from)
{
  for (int i = 0; i < 4 * n; i += 4)
    if (from[i + 3] > 99)
      {
        int alpha = from[i + 3], red = from[i], green = from[i + 1];
        to[i + 2] = from[i + 2] * alpha >> 8;
        to[i + 1] = green * alpha >> 8;
        to[i] = red * alpha >> 8;
        to[i + 3] = 255;
      }
}

int
main (void)
{
  enum
  {
    N = 1 << 11
  };
  int *at = TEST_ZEROS (int, N), *count = TEST_ARRAY (int, N, -1, 9);
  for (int r = 0; r < N; r++)
    at[r] = 8 * r;
  double *v = TEST_ARRAY (double, 8 * N, -1, 1);
  rising (N, at, count, v);
  TEST_PRINT (v, 8 * N);
  count[0] = count[N - 2] = 1;
  at[N - 2] = 0;
  colliding (N, at, count, v);
  TEST_PRINT (v, 8 * N);

  float *z = TEST_ARRAY (float, N, -1, 1);
  butterflies (N, z);
  TEST_PRINT (z, N);

  uint8_t *to = TEST_ZEROS (uint8_t, 99 * 37);
  pixels (99, 37, to, TEST_ARRAY (float, 99 * 37, 0, 1));
  TEST_PRINT (to, 99 * 37);
  for (int shift = 0; shift < 2; shift++)
    blend (900, to, TEST_ARRAY (uint8_t, 3600 + shift, 0, 256));
  TEST_PRINT (to, 99 * 37);
}
