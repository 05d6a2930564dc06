/* The part of bench.h that each driver provides in the same way.  Only a
   driver includes this.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DAVIT_BENCH_DRIVER_H
#define DAVIT_BENCH_DRIVER_H

#include <time.h>

#include "bench.h"
#include "test.h"

static double scale;

static double
now (void)
{
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int
bench_value (int value)
{
  return value;
}

int
bench_size (int size)
{
  return (int)fmax (1, round (size * scale));
}

double
bench_uniform (double low, double high)
{
  return test_uniform (low, high);
}

#endif
