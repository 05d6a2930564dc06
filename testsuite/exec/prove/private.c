/* What each iteration rewrites is private to it, and the last value is kept.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

/* { dg-report scalar threads vectors } */
KERNEL float
scalar (int n, float *a)
{
  float last = -1;
  for (int i = 0; i < n; i++)
    {
      last = a[i] * a[i];
      a[i] = last + 1;
    }
  return last;
}

float global;

/* { dg-report through_global threads } */
KERNEL void
through_global (int n, float *a)
{
  for (int i = 0; i < n; i++)
    {
      global = a[i] / 3;
      a[i] = global - 1;
    }
}

/* { dg-report local_array threads } */
KERNEL float
local_array (int n, float *a)
{
  float powers[5] = { 0 };
  for (int i = 0; i < n; i++)
    {
      powers[0] = 1;
      for (int k = 1; k < 5; k++)
        powers[k] = powers[k - 1] * a[i];
      a[i] = powers[i % 5];
    }
  return powers[3];
}

/* { dg-report scratch threads } */
KERNEL void
scratch (int rows, int n, float *a, float *row)
{
  for (int i = 0; i < rows; i++)
    {
      for (int j = 0; j < n; j++)
        row[j] = a[i * n + j] / 2;
      for (int j = 0; j < n; j++)
        a[i * n + j] += row[n - 1 - j];
    }
}

/* Its last element comes from the row before.  */
/* { dg-report not_rewritten calls.cpu>0 } */
KERNEL void
not_rewritten (int rows, int n, float *a, float *row)
{
  for (int i = 0; i < rows; i++)
    {
      for (int j = 0; j < n - i % 2; j++)
        row[j] = a[i * n + j] / 2;
      for (int j = 0; j < n; j++)
        a[i * n + j] += row[n - 1 - j];
    }
}

int
main (void)
{
  enum
  {
    ROWS = 33,
    N = 67
  };
  float *a = TEST_ARRAY (float, ROWS * N, -1, 1);
  float *row = TEST_ZEROS (float, N);
  printf ("%a\n", scalar (0, a));
  printf ("%a\n", scalar (ROWS * N, a));
  through_global (ROWS * N, a);
  printf ("%a %a\n", global, local_array (ROWS * N, a));
  scratch (ROWS, N, a, row);
  TEST_PRINT (row, N);
  not_rewritten (ROWS, N, a, row);
  TEST_PRINT (row, N);
  TEST_PRINT (a, ROWS * N);
}
