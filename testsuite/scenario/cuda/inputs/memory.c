/* Calls that need much memory, on the GPU or on the host.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <math.h>
#include <sys/resource.h>

#include "cases.h"

/* The GPU stores each term, and then adds them in order.  */
KERNEL double
series (long n)
{
  double sum = 0;
  for (long i = 0; i < n; i++)
    sum += sqrt (1 / ((double)i + 1)) / (sqrt ((double)i + 2) + 1);
  return sum;
}

KERNEL void
bump (long n, long stride, int *a)
{
  for (long i = 0; i < n; i++)
    a[i * stride] += 1;
}

static void
sum_series (long n)
{
  volatile double expected = 0;
  for (long i = 0; i < n; i++)
    expected += sqrt (1 / ((double)i + 1)) / (sqrt ((double)i + 2) + 1);
  EXPECT (series (n) == expected);
}

static long
peak_kibibytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void
short_series (void)
{
  sum_series (20000);
}

/* Its terms would take 800 MB.  */
static void
long_series (void)
{
  long before = peak_kibibytes ();
  sum_series (100000000);
  EXPECT (peak_kibibytes () - before < 40000);
}

/* The host keeps a copy of these 16 MB while the GPU changes them.  */
static void
large_update (void)
{
  const long n = 4000, stride = 1000;
  int *a = counting (n * stride);
  bump (n, stride, a);
  for (long i = 0; i < n * stride; i++)
    EXPECT (a[i] == i + (i % stride == 0));
}

MAIN (CASE (short_series), CASE (long_series), CASE (large_update))
