/* Float extremes that take the new value when the test fails, NaN or not.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) <= (b) ? (a) : (b))

/* { dg-report greatest cpu threads vectors } */
KERNEL float
greatest (int n, const float *x, float top)
{
  for (int i = 0; i < n; i++)
    top = MAX (top, x[i]);
  return top;
}

/* { dg-report spreads cpu threads vectors } */
KERNEL void
spreads (int h, int w, float *out, const float *x)
{
  for (int i = 0; i < h; i++)
    {
      float low = x[i * w], high = low;
      for (int j = 1; j < w; j++)
        {
          low = MIN (low, x[i * w + j]);
          high = MAX (high, x[i * w + j]);
        }
      out[i] = high - low == high - low ? high - low : -1;
    }
}

int
main (void)
{
  enum
  {
    H = 37,
    W = 101,
    N = H * W
  };
  float *x = TEST_ARRAY (float, N, -9, -1), *out = TEST_ZEROS (float, H);
  printf ("%a\n", greatest (N, x, -99));
  x[100] = x[3000] = 0.0f;
  x[2000] = x[3001] = -0.0f;
  printf ("%a\n", greatest (N, x, -99));
  printf ("%a\n", greatest (N, x, __builtin_nanf ("")));
  x[5 * W] = x[9 * W - 1] = x[3500] = __builtin_nanf ("");
  printf ("%a\n", greatest (N, x, 99));
  spreads (H, W, out, x);
  TEST_PRINT (out, H);
}
