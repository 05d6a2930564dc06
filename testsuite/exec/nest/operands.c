/* A tile packs what one side converts, pairs integers, skips padding, and
   takes a deep sum in blocks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <math.h>

/* { dg-report bytes threads {plan~tiles of} } */
KERNEL void
bytes (int m, int n, int depth, int *c, const uint8_t *x, const int8_t *w)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        int sum = 0;
        for (int k = 0; k < depth; k++)
          sum += x[i * depth + k] * w[j * depth + k];
        c[i * n + j] = sum;
      }
}

/* Two of these products overflow.  */
/* { dg-report shorts threads {plan~tiles of} } */
KERNEL void
shorts (int m, int n, int depth, unsigned *c, const short *x, const short *w)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        c[i * n + j] += x[i * depth + k] * w[k * n + j];
}

#ifdef __FLT16_MAX__
typedef _Float16 half;
#else
typedef short half;
#endif

/* { dg-report halves threads {plan~tiles of} } */
KERNEL void
halves (int m, int n, int depth, half *c, const half *a, const half *b)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = 0;
        for (int k = 0; k < depth; k++)
          sum += (float)a[i * depth + k] * (float)b[j * depth + k];
        c[i * n + j] = (half)(sum > 0 ? sum : sum / 64);
      }
}

/* { dg-report padded threads {plan~tiles of} } */
KERNEL void
padded (int m, int n, int depth, float *y, const float *x, const float *w)
{
  for (int o = 0; o < m; o++)
    for (int j = 0; j < n; j++)
      {
        float sum = -0.0f;
        for (int i = 0; i < depth; i++)
          for (int tap = -1; tap <= 1; tap++)
            if (j + tap >= 0 && j + tap < n)
              sum += x[i * n + j + tap] * w[(o * depth + i) * 3 + tap + 1];
        y[o * n + j] = sum;
      }
}

/* { dg-report two_layers threads vectors {plan~sums at once} } */
/* { dg-cuda two_layers cuda } */
KERNEL void
two_layers (int m, int n, int depth, float *y, const float *x, const float *w)
{
  for (int i = 0; i < m; i++)
    {
      float hidden[n], most = 0;
      for (int j = 0; j < n; j++)
        {
          float sum = 0;
          for (int k = 0; k < depth; k++)
            sum += x[i * depth + k] * w[j * depth + k];
          hidden[j] = sum;
          most = sum > most ? sum : most / 2;
        }
      for (int k = 0; k < depth; k++)
        {
          float sum = most;
          for (int j = 0; j < n; j++)
            sum += hidden[j] * w[j * depth + k];
          y[i * depth + k] = sum;
        }
    }
}

/* { dg-report deep threads vectors {plan~in blocks} } */
/* { dg-cuda deep cuda } */
KERNEL void
deep (int m, int n, int depth, float *y, const float *x, const int8_t *w)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        float sum = y[i * n + j];
        int norm = 1;
        for (int k = 1; k < depth; k++)
          {
            sum += x[i * depth + k] * (float)w[k * n + j];
            norm += w[k * n + j] * w[k * n + j];
          }
        y[i * n + j] = sum / (float)norm;
      }
}

static void
run_deep (int m, int n, int depth)
{
  float *y = TEST_ARRAY (float, m * n, -1, 1);
  deep (m, n, depth, y,
        TEST_ARRAY (float, m * depth, -1, 1),
                    TEST_ARRAY (int8_t, n * depth, -128, 128));
  TEST_PRINT (y, m * n);
}

static void
run (int m, int n, int depth)
{
  int *sums = TEST_ZEROS (int, m * n);
  bytes (m, n, depth, sums,
         TEST_ARRAY (uint8_t, m * depth, 200, 256),
                     TEST_ARRAY (int8_t, n * depth, -128, 128));
  TEST_PRINT (sums, m * n);
  shorts (m, n, depth, (unsigned *)sums,
          TEST_ARRAY (short, m * depth, -32768.9, -32767),
                      TEST_ARRAY (short, n * depth, -32768.9, -32767));
  TEST_PRINT (sums, m * n);

  half *rounded = TEST_ZEROS (half, m * n);
  halves (m, n, depth, rounded,
          TEST_ARRAY (half, m * depth, -9, 9),
                      TEST_ARRAY (half, n * depth, -9, 9));
  TEST_PRINT (rounded, m * n);

  /* A term that lies in the padding is not zero times its weight.  */
  float *y = TEST_ZEROS (float, m * n);
  float *w = TEST_ARRAY (float, 3 * m * depth, -1, 1);
  w[0] = INFINITY;
  padded (m, n, depth, y, TEST_ARRAY (float, depth * n, 0.1, 1), w);
  TEST_PRINT (y, m * n);

  y = TEST_ZEROS (float, m * depth);
  two_layers (m, n, depth, y,
              TEST_ARRAY (float, m * depth, -1, 1),
                          TEST_ARRAY (float, n * depth, -1, 1));
  TEST_PRINT (y, m * depth);
}

int
main (void)
{
  run (67, 131, 75);
  run (48, 64, 100);
  run_deep (35, 37, 14337);
  run_deep (35, 37, 13001);
}
