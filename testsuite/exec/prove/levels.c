/* A guard that fails leaves the loops inside its nest to guards of their own.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  ROWS = 37,
  WIDTH = 101
};

#define SCALE(name)                                                           \
  KERNEL void name (int rows, int width, int pitch, float *y, const float *x) \
  {                                                                           \
    for (int i = 0; i < rows; i++)                                            \
      for (int j = 0; j < width; j++)                                         \
        y[i * pitch + j] = x[i * pitch + j] / 2 + 1;                          \
  }

/* { dg-report apart threads vectors variants!~levels } */
SCALE (apart)
/* The rows of the two arrays take turns.  */
/* { dg-cuda interleaved cpu cuda_reason==overlap } */
/* { dg-report interleaved threads vectors reason==overlap variants~levels } */
SCALE (interleaved)
/* Each element needs the one before it.  */
/* { dg-report shifted serial reason==overlap } */
SCALE (shifted)

/* It has written by the time that its guard fails, so only the next call can
   have another variant.  */
/* { dg-report late calls.cpu==2 vectors reason==overlap variants~levels } */
KERNEL void
late (int rows, int width, int pitch, float *y, const float *x)
{
  for (int i = 1; i < width; i++)
    y[i] = y[i - 1] / 2 + 1;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < width; j++)
      y[i * pitch + j] += x[i * pitch + j];
}

/* There is no level to fall back on.  */
/* { dg-report flat original reason==overlap } */
KERNEL void
flat (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] / 2 + 1;
}

int
main (void)
{
  int n = 2 * ROWS * WIDTH;
  float *a = TEST_ARRAY (float, n, -1, 1);
  apart (ROWS, WIDTH, 2 * WIDTH, a, TEST_ARRAY (float, n, -1, 1));
  TEST_PRINT (a, n);
  interleaved (ROWS, WIDTH, 2 * WIDTH, a + WIDTH, a);
  TEST_PRINT (a, n);
  shifted (ROWS, WIDTH, 2 * WIDTH, a + 1, a);
  TEST_PRINT (a, n);
  for (int call = 0; call < 2; call++)
    late (ROWS, WIDTH, 2 * WIDTH, a + WIDTH, a);
  TEST_PRINT (a, n);
  flat (n - 1, a + 1, a);
  TEST_PRINT (a, n);
}
