/* Exact calls of libm on a GPU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include <davit.h>
#include <errno.h>
#include <math.h>

#include "test.h"

enum
{
  ROWS = 37,
  COLUMNS = 203,
  COUNT = ROWS * COLUMNS
};

/* { dg-report softmax cuda {plan~expf on the GPU} } */
KERNEL void
softmax (int rows, int columns, float *y, const float *x)
{
  for (int i = 0; i < rows; i++)
    {
      float top = -INFINITY, sum = 0;
      for (int j = 0; j < columns; j++)
        top = x[i * columns + j] > top ? x[i * columns + j] : top;
      for (int j = 0; j < columns; j++)
        sum += y[i * columns + j] = expf (x[i * columns + j] - top);
      for (int j = 0; j < columns; j++)
        y[i * columns + j] /= sum;
    }
}

/* { dg-report black_scholes cuda {plan~log on the GPU} {plan~erfc on} } */
KERNEL void
black_scholes (int n, double *price, const double *spot, const double *strike,
               const double *years, double rate, double volatility)
{
  for (int i = 0; i < n; i++)
    {
      double spread = volatility * sqrt (years[i]);
      double d = (log (spot[i] / strike[i]) + rate * years[i]) / spread
                 + spread / 2;
      price[i] = spot[i] * erfc (-d * M_SQRT1_2) / 2
                 - strike[i] * exp (-rate * years[i])
                       * erfc ((spread - d) * M_SQRT1_2) / 2;
    }
}

/* A call that overflows has changed its array by the time that it finds out.
 */
/* { dg-report grow calls.cuda==2 calls.cpu==2 cuda_reason==gpu-libm } */
KERNEL __attribute__ ((noipa)) void
grow (int n, float *x)
{
  for (int i = 0; i < n; i++)
    x[i] = expf (x[i]);
}

static void
grow_twice (int is_resident)
{
  float *x = TEST_ARRAY (float, COUNT, -1, 1);
  x[COUNT / 2] = 50;
  if (is_resident)
    davit_enter_data (x, COUNT * sizeof *x);
  for (int round = 0; round < 2; round++)
    {
      errno = 0;
      grow (COUNT, x);
      printf ("overflow: %d\n", errno == ERANGE);
    }
  if (is_resident)
    davit_exit_data (x, COUNT * sizeof *x);
  TEST_PRINT (x, COUNT);
}

int
main (void)
{
  float *x = TEST_ARRAY (float, COUNT, -9, 9), *y = TEST_ZEROS (float, COUNT);
  for (int i = 0; i < COUNT; i += 7)
    x[i] = -INFINITY;
  softmax (ROWS, COLUMNS, y, x);
  TEST_PRINT (y, COUNT);

  double *price = TEST_ZEROS (double, COUNT),
             *spot = TEST_ARRAY (double, COUNT, 5, 30),
                                 *strike = TEST_ARRAY (double, COUNT, 1, 100);
  black_scholes (COUNT, price, spot, strike,
                 TEST_ARRAY (double, COUNT, 0.25, 10), 0.02, 0.3);
  TEST_PRINT (price, COUNT);

  grow_twice (0);
  grow_twice (1);
}
