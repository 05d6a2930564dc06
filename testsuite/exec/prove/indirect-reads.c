/* Indirect reads run in parallel once their reach is known.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#define GATHER(name)                                                          \
  KERNEL void name (int n, float *y, const float *x, const int *index)        \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] = x[index[i]] + 1;                                                 \
  }

/* { dg-report gather threads } */
GATHER (gather)
/* { dg-report gather_from_itself serial reason==dependence } */
GATHER (gather_from_itself)

/* { dg-report look_up threads } */
KERNEL void
look_up (int n, unsigned char *pixels, const unsigned char *table)
{
  for (int i = 0; i < n; i++)
    pixels[i] = table[pixels[i]];
}

/* { dg-report sparse threads } */
KERNEL void
sparse (int n, float *y, const int *start, const int *column,
        const float *value, const float *x)
{
  for (int i = 0; i < n; i++)
    {
      float sum = 0;
      for (int k = start[i]; k < start[i + 1]; k++)
        sum += value[k] * x[column[k]];
      y[i] = sum;
    }
}

int
main (void)
{
  enum
  {
    N = 1003
  };
  float *x = TEST_ARRAY (float, N, -1, 1);
  float *y = TEST_ZEROS (float, N);
  int *index = TEST_ARRAY (int, 6 * N, 0, N);
  gather (N, y, x, index);
  gather_from_itself (N, y, y, index);
  TEST_PRINT (y, N);

  unsigned char *pixels = TEST_ARRAY (unsigned char, N, 0, 256);
  look_up (N, pixels, TEST_ARRAY (unsigned char, 256, 0, 256));
  TEST_PRINT (pixels, N);

  int *start = TEST_ZEROS (int, N + 1);
  for (int i = 0; i < N; i++)
    start[i + 1] = start[i] + test_random () % 7;
  sparse (N, y, start, index, TEST_ARRAY (float, start[N], -1, 1), x);
  TEST_PRINT (y, N);
}
