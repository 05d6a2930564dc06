/* Kernels for DAVIT_VERIFY.  Some vouch for what is not true, so that their
   variants differ from them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>

#include "test.h"

enum
{
  COUNT = 4096
};

__attribute__ ((davit_kernel, noipa)) int
honest (int n, double *y, const double *x)
{
  int positive = 0;
  for (int i = 0; i < n; i++)
    {
      y[i] += x[i] / x[i];
      positive += x[i] > 0;
    }
  return positive;
}

__attribute__ ((davit_kernel ("relaxed"), noipa)) float
rounded (int n, float *y, const float *x)
{
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += y[i] = y[i] * x[i] + 1;
  return sum;
}

/* It starts where a vector of any width does.  */
__attribute__ ((davit_kernel ("independent"), noipa)) void
untrue (int n, float *chain, const int *previous)
{
  for (int i = 64; i < n; i++)
    chain[i] = chain[previous[i]] + 1;
}

int
main (void)
{
  double *x = TEST_ARRAY (double, COUNT, -1, 1);
  double *y = TEST_ARRAY (double, COUNT, -1, 1);
  x[7] = 0;
  x[8] = INFINITY;
  int positive = honest (COUNT, y, x);
  printf ("%d %a\n", positive, y[9]);

  float *chain = TEST_ZEROS (float, COUNT);
  int *previous = TEST_ZEROS (int, COUNT);
  for (int i = 1; i < COUNT; i++)
    previous[i] = i - 1;
  untrue (COUNT, chain, previous);
  TEST_PRINT (chain, COUNT);

  float *factors = TEST_ARRAY (float, COUNT, 0, 1);
  printf ("%a\n", rounded (COUNT, chain, factors));
  return 0;
}
