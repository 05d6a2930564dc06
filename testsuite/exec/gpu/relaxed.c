/* Relaxed sums and tiles.  The data are small integers, so that any order
   gives the same bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-env DAVIT_DEVICE=cuda } */

#include "test.h"

#define RELAXED __attribute__ ((davit_kernel ("relaxed")))

#define PRODUCT(name, type)                                                   \
  RELAXED void name (int m, int n, int p, type c[m][n], type a[m][p],         \
                     type b[p][n])                                            \
  {                                                                           \
    for (int i = 0; i < m; i++)                                               \
      for (int k = 0; k < p; k++)                                             \
        for (int j = 0; j < n; j++)                                           \
          c[i][j] += a[i][k] * b[k][j];                                       \
  }

/* { dg-report floats cuda plan~tiles } */
PRODUCT (floats, float)
/* { dg-report doubles cuda plan~tiles } */
PRODUCT (doubles, double)

/* { dg-report dot cuda {plan~vector accesses} } */
RELAXED float
dot (long n, const float *x, const float *y)
{
  float sum = 3;
  for (long i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

/* { dg-report row_dots cuda {plan~block for each} } */
RELAXED void
row_dots (int m, int n, float *y, const float *a, const float *x)
{
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i * n + j] * x[j];
}

/* Atomic additions would come in a new order in each run.  */
/* { dg-report weigh cpu cuda_reason==dependence } */
RELAXED void
weigh (int n, float *bins, const float *x)
{
  for (int i = 0; i < n; i++)
    bins[i % 77] += x[i];
}

#define INTEGERS(type, count)                                                 \
  __extension__({                                                             \
    type *all_ = TEST_ZEROS (type, count);                                    \
    for (long i_ = 0; i_ < (count); i_++)                                     \
      all_[i_] = (type)(int)test_uniform (-9, 9);                             \
    (void *)all_;                                                             \
  })

int
main (void)
{
  /* Enough columns for large tiles.  */
  const int m = 34, n = 15364, p = 36;
  const long count = (long)m * n, right = (long)p * n;
  float *c = INTEGERS (float, count), *b = INTEGERS (float, right);
  floats (m, n, p, (void *)c, INTEGERS (float, (long)m *p), (void *)b);
  TEST_PRINT (c, count);
  double *d = INTEGERS (double, count / 2);
  doubles (m, n / 2, p, (void *)d, INTEGERS (double, (long)m *p),
           INTEGERS (double, right / 2));
  TEST_PRINT (d, count / 2);

  printf ("%a\n", dot (50001, b, b + 4));
  row_dots (70, 1028, c, b, b + 8);
  weigh (9000, c + 70, b);
  TEST_PRINT (c, 200);
}
