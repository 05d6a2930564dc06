/* All that the original loops have computed goes with a call that moves.  */
/* { dg-env DAVIT_FORCE=resume DAVIT_DEVICE=cpu } */

#include <complex.h>
#include <errno.h>
#include <math.h>

#include "test.h"

/* { dg-report earlier_results#1 resumed==1 } */
KERNEL float
earlier_results (int n, float *y, const float *x)
{
  float sum = 0;
  int most = 0;
  for (int i = 0; i < n; i++)
    sum += x[i], most = x[i] > x[most] ? i : most;
  float scale = 1 / sum, first = y[0];
  if (most > 0)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        y[i * n + j] += x[j] * scale + first;
  for (int i = 0; i < n; i++)
    y[i] -= most > 0 ? sum : 1;
  return sum + (float)most;
}

struct totals
{
  long count;
  double sum;
  _Bool any;
};

static void
add (struct totals *totals, float value)
{
  totals->count += value > 0;
  totals->sum += value;
  totals->any |= value > .99f;
}

/* { dg-report private_struct#1 resumed==1 } */
KERNEL double
private_struct (int n, float *y, const float *x)
{
  struct totals totals = { 0 };
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        y[i * n + j] = x[i * n + j] * 3;
      add (&totals, x[i]);
    }
  return totals.sum + (double)totals.count + totals.any;
}

/* { dg-report private_table#1 resumed==1 } */
KERNEL void
private_table (int n, float *y, const float *x)
{
  float table[37];
  for (int i = 0; i < 37; i++)
    table[i] = x[i] * x[i];
  for (int i = 0; i < n; i++)
    {
      table[i % 37] += 1;
      for (int j = 0; j < n; j++)
        y[i * n + j] = table[j % 37];
    }
}

/* { dg-report several_exits#1 resumed==3 } */
KERNEL int
several_exits (int n, float *y, const float *x, int stop)
{
  int i, last;
  for (i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        y[i * n + j] += x[j];
      if (i == stop)
        return -i;
      if (i % 5 == 0)
        last = i;
      if (i == -stop)
        goto found;
    }
  return last;
found:
  return 1000 * i + last;
}

/* { dg-report wide_values#1 resumed==1 } */
KERNEL double
wide_values (int n, float *y, const float *x)
{
  long double sum = 0;
  float complex turn = 1;
  unsigned __int128 hash = 1;
  signed char small = -3;
  for (int i = 0; i < n; i++)
    {
      for (int j = 0; j < n; j++)
        y[i * n + j] = x[j] * crealf (turn) + small;
      sum += x[i], turn += x[i] * I + 1, small = (signed char)(small * 3);
      hash = hash * 0x9e3779b97f4a7c15 + 1;
    }
  return (double)sum + cimagf (turn) + (double)(hash >> 100);
}

/* { dg-report roots#1 resumed==2 } */
KERNEL void
roots (int n, float *y, const float *x)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i * n + j] = sqrtf (x[i * n + j]);
}

/* Its pointers overlap, although both come from one that is `restrict'.  */
/* { dg-report same_origin#1 resumed==1 } */
KERNEL void
same_origin (int n, float *restrict y)
{
  float *row = y + n;
  for (int i = 1; i < n; i++, row += n)
    for (int j = 0; j < n; j++)
      row[j] += y[(i - 1) * n + j];
}

static int (*volatile read_errno) (void);

static int
get_errno (void)
{
  return errno;
}

int
main (void)
{
  enum
  {
    N = 151
  };
  float *x = TEST_ARRAY (float, N * N, -1, 1), *y = TEST_ZEROS (float, N * N);
  printf ("%a\n", earlier_results (N, y, x));
  TEST_PRINT (y, N * N);
  printf ("%a\n", private_struct (N, y, x));
  private_table (N, y, x);
  TEST_PRINT (y, N * N);
  printf ("%d\n", several_exits (N, y, x, 17));
  printf ("%d\n", several_exits (N, y, x, -3));
  printf ("%d\n", several_exits (N, y, x, N));
  TEST_PRINT (y, N * N);
  printf ("%a\n", wide_values (N, y, x));
  same_origin (N, y);
  TEST_PRINT (y, N * N);

  read_errno = get_errno;
  for (int bad = 0; bad < N * N; bad += N * N - 1)
    {
      for (int i = 0; i < N * N; i++)
        x[i] = i == bad ? -1 : (float)i;
      errno = 0;
      roots (N, y, x);
      printf ("%d\n", read_errno () == EDOM);
    }
}
