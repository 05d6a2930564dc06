/* A body that is several copies of one computation gets just one of them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

enum
{
  N = 1004
};

typedef float quad __attribute__ ((vector_size (16), aligned (4)));

/* { dg-report by_hand threads vectors plan~rerolled } */
KERNEL void
by_hand (int first, int n, float a, float *y, const float *x)
{
  for (int i = first; i < n - 3; i += 4)
    {
      y[i] += a * x[i] + (float)i;
      y[i + 1] += a * x[i + 1] + (float)(i + 1);
      y[i + 2] += a * x[i + 2] + (float)(i + 2);
      y[i + 3] += a * x[i + 3] + (float)(i + 3);
    }
}

static inline void
add_scaled (int n, float s, float *to, const float *from, int skipped)
{
  int i = 0;
  for (; i + 3 < n; i += 4)
    *(quad *)(to + i) += s * *(const quad *)(from + i);
  for (i += skipped; i < n; i++)
    to[i] += s * from[i];
}

/* With the loose ends joined on, it is a product of matrices.  */
/* { dg-report product threads plan~rerolled plan~tiles } */
KERNEL void
product (int n, float *c, const float *a, const float *b)
{
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      add_scaled (n, a[i * n + k], c + i * n, b + k * n, 0);
}

/* { dg-report gap vectors plan~rerolled } */
KERNEL void
gap (int rows, int n, float *y, const float *x)
{
  for (int i = 0; i < rows; i++)
    add_scaled (n, 0.3f, y + i * n, x, 1);
}

/* { dg-report quads threads vectors plan~rerolled } */
KERNEL void
quads (int n, quad *sum, quad *difference)
{
  for (int i = 0; i < n; i++)
    {
      quad a = sum[i], b = difference[i];
      sum[i] = a + b;
      difference[i] = a - b;
    }
}

/* { dg-report backwards threads vectors plan~rerolled } */
KERNEL void
backwards (int n, float *y, const int *index, const float *table)
{
  for (int i = 0; i < n; i += 2)
    {
      y[n - 1 - i] = table[index[i]] + table[i + 1];
      y[n - 2 - i] = table[index[i + 1]] + table[i + 2];
    }
}

#define PAIRS(name, first, second)                                            \
  KERNEL void name (int n, float *y, const float *x)                          \
  {                                                                           \
    for (int i = 0; i < n; i += 2)                                            \
      {                                                                       \
        float even = first, odd = second;                                     \
        y[i] = even;                                                          \
        y[i + 1] = odd;                                                       \
      }                                                                       \
  }

/* { dg-report other_gain vectors plan!~rerolled } */
PAIRS (other_gain, x[i] * 2, x[i + 1] * 3)
/* { dg-report crossed vectors plan!~rerolled } */
PAIRS (crossed, x[i + 1], x[i])
/* { dg-report repeated vectors plan!~rerolled } */
PAIRS (repeated, x[i / 2], x[i / 2])
/* The second copy reads what the first is about to overwrite.  */
/* { dg-report lagging plan!~rerolled } */
PAIRS (lagging, y[i - 1] + x[i], y[i] + x[i + 1])

int
main (void)
{
  float *x = TEST_ARRAY (float, N + 1, -1, 1);
  float *y = TEST_ARRAY (float, N, -1, 1);
  float *c = TEST_ZEROS (float, 35 * 35);
  by_hand (3, N, 0.3f, y, x);
  TEST_PRINT (y, N);
  product (35, c,
           TEST_ARRAY (float, 35 * 35, -1, 1),
                       TEST_ARRAY (float, 35 * 35, -1, 1));
  TEST_PRINT (c, 35 * 35);
  gap (35, 35, c, x);
  TEST_PRINT (c, 35 * 35);
  quads (N / 4, (quad *)y, (quad *)x);
  TEST_PRINT (y, N);
  TEST_PRINT (x, N);
  backwards (N, y, TEST_ARRAY (int, N, 0, N), x);
  TEST_PRINT (y, N);
  other_gain (N, y, x);
  TEST_PRINT (y, N);
  crossed (N, y, x);
  TEST_PRINT (y, N);
  repeated (N, y, x);
  TEST_PRINT (y, N);
  lagging (N - 2, y + 1, x);
  TEST_PRINT (y, N);
}
