/* Loops that are ordered only by loads of what they overwrite later.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* { dg-report filter cuda {plan~a snapshot} } */
KERNEL void
filter (int n, int taps, float *x, const float *h)
{
  for (int i = 0; i + taps <= n; i++)
    {
      float sum = 0;
      for (int k = 0; k < taps; k++)
        sum += h[k] * x[i + k];
      x[i] = sum;
    }
}

/* { dg-report triangular cuda {plan~a snapshot} } */
KERNEL void
triangular (int m, int n, double u[m][m], double b[m][n])
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      {
        b[i][j] *= u[i][i];
        for (int k = i + 1; k < m; k++)
          b[i][j] += u[i][k] * b[k][j];
      }
}

/* { dg-report halve cuda {plan~a snapshot} } */
KERNEL long
halve (long n, unsigned char *p)
{
  long total = 0;
  for (long i = 0; i < n / 2; i++)
    {
      total += p[2 * i + 1];
      p[i] = (unsigned char)((p[2 * i] + p[2 * i + 1]) / 2);
    }
  return total;
}

/* In the middle, it starts to read what it has written.  */
/* { dg-report mirror calls.cuda==0 cuda_reason==dependence } */
KERNEL void
mirror (int n, int *a)
{
  for (int i = 0; i < n; i++)
    a[i] += a[n - 1 - i];
}

/* The next row is old only until the second inner loop has reached it.  */
/* { dg-report rows_ahead cuda {plan!~snapshot} } */
KERNEL void
rows_ahead (int m, int n, int a[m][n])
{
  for (int i = 0; i < m - 2; i++)
    {
      for (int j = 0; j < n - 1; j++)
        a[i][j] += a[i + 1][j + 1];
      for (int j = 0; j < n; j++)
        a[i + 2][j] ^= j;
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, 1003, -1, 1);
  for (int skipped = 0; skipped < 3; skipped++)
    filter (1003 - skipped, 40, x + skipped, TEST_ARRAY (float, 40, -1, 1));
  TEST_PRINT (x, 1003);

  double *b = TEST_ARRAY (double, 50 * 37, -1, 1);
  triangular (50, 37, (void *)TEST_ARRAY (double, 50 * 50, -1, 1), (void *)b);
  TEST_PRINT (b, 50 * 37);

  unsigned char *p = TEST_ARRAY (unsigned char, 999, 0, 256);
  printf ("%ld\n", halve (999, p));
  TEST_PRINT (p, 999);

  int *a = TEST_ARRAY (int, 50 * 40, 0, 100);
  for (int n = 1999; n <= 2000; n++)
    mirror (n, a);
  rows_ahead (50, 40, (void *)a);
  TEST_PRINT (a, 50 * 40);
}
