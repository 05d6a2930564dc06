/* What the narrowing pass proves, and what it must leave.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* { dg-options "-O2 -fplugin-arg-davit-remarks -fplugin-arg-davit-dump" } */
/* clang-format off */

#include <stddef.h>
#include <stdint.h>

#include <davit.h>

DAVIT_KERNEL void
early_return (size_t n, float *y)
{
  if (n > 1000000)
    return;
  for (size_t i = 0; i < n; i++)
    {
      size_t row = i / 7; /* { dg-message "division of .0, 999999. by .7, 7. is narrowed" } */
      y[i] = (float)row; /* { dg-message "conversion of .0, 142857. is narrowed" } */
    }
}

DAVIT_KERNEL long
assumption (long n, long w)
{
  if (n > 1000 || w < 1 || w > 1000)
    __builtin_unreachable ();
  long sum = 0;
  for (long i = 0; i < n; i++)
    for (long j = -5; j < w; j++)
      sum += (i * w + j) % w; /* { dg-message "division of .-5, 999999. by .1, 1000. is narrowed" } */
  return sum;
}

DAVIT_KERNEL void
from_types (size_t n, int64_t *y, const uint32_t *x, const int32_t *a, const int32_t *b)
{
  for (size_t i = 0; i < n; i++)
    {
      y[i] = (int64_t)x[i] / ((int64_t)(i & 15) + 1); /* { dg-message "4294967295. by .1, 16. is narrowed" } */
      /* INT32_MIN / -1 fits in 64 bits only.  */
      y[i] += (int64_t)a[i] / b[i]; /* { dg-message "division of .-2147483648, 2147483647. by .-2147483648, 2147483647. stays" } */
    }
}

DAVIT_KERNEL void
too_wide (size_t n, double *y)
{
  for (size_t i = 0; i < n; i++)
    y[i] = (double)i; /* { dg-message "conversion of .0, 18446744073709551615. stays" } */
  for (long i = 0; i < 9; i++)
    y[i] = (double)(i * 1500000000L); /* { dg-message "conversion of .0, 12000000000. stays" } */
  for (long i = INT32_MAX - 3; i <= INT32_MAX + 1L; i++)
    y[i & 7] = (double)i; /* { dg-message "conversion of .2147483644, 2147483648. stays" } */
}

/* { dg-final { scan-dump-times davit-outline "is narrowed to 32 bits" 4 } } */
/* { dg-final { scan-dump davit-outline "= \\(unsigned int\\) i_\[0-9\]+;\n  _\[0-9\]+ = _\[0-9\]+ / 7;" } } */
