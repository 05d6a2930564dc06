/* Calls whose device is left to the cost model.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "cases.h"
#include "steady-clock.h"

enum
{
  N = 1 << 14,
  CALLS = 12
};

/* The optimiser cannot tell that the inner loop is short.  */
KERNEL void
churn (long n, long rounds, unsigned *a)
{
  for (long i = 0; i < n; i++)
    if (a[i])
      for (long round = 0; round < rounds; round++)
        a[i] = a[i] * a[i] + 1;
}

DAVIT_KERNEL_WITH ("relaxed") void churn_floats (long n, long rounds, float *a)
{
  for (long i = 0; i < n; i++)
    if (a[i] != 0)
      for (long round = 0; round < rounds; round++)
        a[i] = a[i] * a[i] + 1;
}

DAVIT_KERNEL_WITH ("relaxed")
void
churn_doubles (long n, long rounds, double *a)
{
  for (long i = 0; i < n; i++)
    if (a[i] != 0)
      for (long round = 0; round < rounds; round++)
        a[i] = a[i] * a[i] + 1;
}

KERNEL long
sum_sparsely (long n, const int *a)
{
  long sum = 0;
  for (long i = 0; i < n; i++)
    sum += a[i * 64];
  return sum;
}

static void
heavy (void)
{
  unsigned *a = TEST_ZEROS (unsigned, N);
  for (int call = 0; call < CALLS; call++)
    churn (N, 100, a);
}

/* The first call is three times as slow as the rest, on either device.  */
static void
cold_start (void)
{
  unsigned *a = TEST_ZEROS (unsigned, N);
  steady_tick *= 3;
  churn (N, 100, a);
  steady_tick /= 3;
  for (int call = 0; call < 5 * CALLS; call++)
    churn (N, 100, a);
}

static void
huge (void)
{
  churn (N, 1 << 20, TEST_ZEROS (unsigned, N));
}

static void
deep (void)
{
  churn (33, 1 << 30, TEST_ZEROS (unsigned, N));
}

static void
relaxed (void)
{
  float *a = TEST_ZEROS (float, N);
  for (int call = 0; call < CALLS; call++)
    churn_floats (N, 1 << 17, a);
}

static void
relaxed_huge (void)
{
  churn_floats (16L * N, 1 << 22, TEST_ZEROS (float, 16L * N));
}

static void
doubles (void)
{
  churn_doubles (16L * N, 1 << 22, TEST_ZEROS (double, 16L * N));
}

static void
sum_often (long n, int calls)
{
  const int *a = TEST_ZEROS (int, n * 64);
  for (int call = 0; call < calls; call++)
    EXPECT (sum_sparsely (n, a) == 0);
}

static void
bound_by_copies (void)
{
  sum_often (1 << 20, CALLS);
}

static void
lasting (void)
{
  sum_often (1 << 18, 100 * CALLS);
}

static void
small (void)
{
  churn (40, 40, TEST_ZEROS (unsigned, N));
}

static void
resident (void)
{
  unsigned *a = TEST_ZEROS (unsigned, 1 << 20);
  davit_enter_data (a, sizeof *a << 20);
  churn (48, 48, a);
  davit_exit_data (a, sizeof *a << 20);
}

MAIN (CASE (heavy), CASE (cold_start), CASE (huge), CASE (deep),
      CASE (relaxed), CASE (bound_by_copies), CASE (lasting), CASE (small),
      CASE (resident), CASE (relaxed_huge), CASE (doubles))
