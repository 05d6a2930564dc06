/* Loops in which a whole block takes each iteration.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

/* { dg-report centre_rows cuda {plan~block for each} } */
KERNEL void
centre_rows (int rows, int n, int *x, int *tops, int *places)
{
  for (int r = 0; r < rows; r++)
    {
      int *row = x + (long)r * n, top = row[0], place = 0;
      for (int i = 0; i < n; i++)
        if (row[i] > top)
          top = row[i], place = i;
      tops[r] += top;
      places[r] = place;
      for (int i = 0; i < n; i++)
        row[i] -= tops[r];
    }
}

/* Each step needs the neighbours' last one, through shared memory.  */
/* { dg-report smooth_rows cuda {plan~block for each} } */
KERNEL void
smooth_rows (int rows, int steps, float (*x)[300])
{
  for (int r = 0; r < rows; r++)
    for (int t = 0; t < steps; t++)
      {
        float old[300];
        for (int i = 0; i < 300; i++)
          old[i] = x[r][i];
        for (int i = 1; i < 299; i++)
          x[r][i] = (old[i - 1] + old[i + 1]) / 2;
      }
}

/* One thread makes the running sums, and all use the last.  */
/* { dg-report cumulate_rows cuda {plan~block for each} } */
KERNEL long
cumulate_rows (int rows, int n, unsigned *x, unsigned *y, const unsigned *z)
{
  long all = 0;
  for (int r = 0; r < rows; r++)
    {
      unsigned sum = 0;
      for (int i = 0; i < 20; i++)
        x[r * 20 + i] = sum = sum * 3 + x[r * 20 + i];
      for (int i = 0; i < n; i++)
        y[r * n + i] = z[r * n + i] * sum + x[r * 20 + i % 20];
      all += sum;
    }
  return all;
}

/* { dg-report with_scratch cuda } */
KERNEL void
with_scratch (int rows, int n, double *x, double *scratch)
{
  for (int r = 0; r < rows; r++)
    {
      for (int i = 0; i < n; i++)
        scratch[i] = x[r * n + i] * i;
      for (int i = 0; i < n; i++)
        x[r * n + i] = scratch[n - 1 - i];
    }
}

int
main (void)
{
  enum
  {
    ROWS = 41
  };
  /* Aligned and not, for small teams and for large ones.  */
  for (int size = 0; size < 4; size++)
    {
      int n = 1020 + size % 2 + size / 2 * 32;
      long count = (long)ROWS * n;
      int *x = TEST_ARRAY (int, count, -99, 99),
                           *tops = TEST_ARRAY (int, ROWS, 0, 9),
                                               *places
                                               = TEST_ZEROS (int, ROWS);
      centre_rows (ROWS, n, x, tops, places);
      TEST_PRINT (x, count);
      TEST_PRINT (tops, ROWS);
      TEST_PRINT (places, ROWS);

      unsigned *y = TEST_ZEROS (unsigned, count),
                                *sums
                                = TEST_ARRAY (unsigned, ROWS * 20, 0, 99);
      printf ("%ld\n", cumulate_rows (ROWS, n, sums, y, (unsigned *)x));
      TEST_PRINT (y, count);

      double *data = TEST_ARRAY (double, count, -1, 1),
                                 *scratch = TEST_ZEROS (double, n);
      with_scratch (ROWS, n, data, scratch);
      TEST_PRINT (data, count);
      TEST_PRINT (scratch, n);
    }
  float *x = TEST_ARRAY (float, ROWS * 300, -1, 1);
  smooth_rows (ROWS, 35, (void *)x);
  TEST_PRINT (x, ROWS * 300);
}
