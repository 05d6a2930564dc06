/* Every arithmetic type.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdbool.h>

#include "test.h"

enum
{
  N = 1003
};

#define MIX(x, y) ((x)*3 + (y) / 5 - ((x) >> 2) + ((x) % 7 ^ ~(y)))

/* { dg-report narrow_integers threads vectors } */
KERNEL void
narrow_integers (int n, signed char *restrict a, unsigned char *restrict b,
                 short *restrict c, unsigned short *restrict d)
{
  for (int i = 0; i < n; i++)
    {
      a[i] = MIX (a[i], b[i]);
      b[i] = MIX (b[i], c[i]);
      c[i] = MIX (c[i], d[i]);
      d[i] = MIX (d[i], a[i]);
    }
}

/* { dg-report wide_integers threads } */
KERNEL void
wide_integers (int n, int *a, unsigned *b, long *c, unsigned long long *d)
{
  for (int i = 0; i < n; i++)
    {
      a[i] = MIX (a[i], (int)b[i]);
      b[i] = MIX (b[i], c[i]);
      c[i] = MIX (c[i], (long)d[i]);
      d[i] = MIX (d[i], a[i]);
    }
}

/* { dg-report integers_128 threads } */
KERNEL unsigned __int128
integers_128 (int n, __int128 *a, const long *x, __int128 bias)
{
  unsigned __int128 total = 0;
  for (int i = 0; i < n; i++)
    {
      a[i] = MIX ((__int128)x[i] * x[i] * x[i], bias);
      total += (unsigned __int128)a[i];
    }
  return total;
}

enum sign
{
  NEGATIVE = -1,
  ZERO,
  POSITIVE
};

/* { dg-report truths threads vectors } */
KERNEL void
truths (int n, bool *flags, enum sign *signs, const int *x, bool invert)
{
  for (int i = 0; i < n; i++)
    {
      bool is_odd = x[i] & 1;
      flags[i] = (is_odd != invert) > flags[i];
      signs[i] = x[i] < 0 ? NEGATIVE : is_odd ? POSITIVE : ZERO;
    }
}

/* { dg-report conversions threads vectors } */
KERNEL void
conversions (int n, float *f, double *d, unsigned *u, unsigned char *c)
{
  for (int i = 0; i < n; i++)
    {
      c[i] = (unsigned char)(f[i] * 100);
      f[i] = (float)(d[i] / 3) + (float)u[i] + (f[i] > 1);
      u[i] = (unsigned)(d[i] * 4e9);
      d[i] = -d[i] * c[i] + (double)(long)f[i];
    }
}

/* { dg-report long_doubles threads } */
KERNEL void
long_doubles (int n, double *y, const long double *x, long double a)
{
  for (int i = 0; i < n; i++)
    y[i] = (double)((x[i] * a + 0.1L) / 3 - y[i] * a);
}

int
main (void)
{
  signed char *a = TEST_ARRAY (signed char, N, -128, 127);
  unsigned char *b = TEST_ARRAY (unsigned char, N, 0, 255);
  short *c = TEST_ARRAY (short, N, -32768, 32767);
  unsigned short *d = TEST_ARRAY (unsigned short, N, 0, 65535);
  narrow_integers (N, a, b, c, d);
  TEST_PRINT (a, N), TEST_PRINT (b, N), TEST_PRINT (c, N), TEST_PRINT (d, N);

  int *e = TEST_ARRAY (int, N, -1e8, 1e8);
  unsigned *f = TEST_ARRAY (unsigned, N, 0, 4e9);
  long *g = TEST_ARRAY (long, N, -1e12, 1e12);
  unsigned long long *h = TEST_ARRAY (unsigned long long, N, 0, 1e19);
  __int128 *cubes = TEST_ZEROS (__int128, N);
  unsigned __int128 total = integers_128 (N, cubes, g, -((__int128)3 << 70));
  TEST_PRINT (cubes, N), TEST_PRINT (&total, 1);
  wide_integers (N, e, f, g, h);
  TEST_PRINT (e, N), TEST_PRINT (f, N), TEST_PRINT (g, N), TEST_PRINT (h, N);

  bool *flags = TEST_ZEROS (bool, N);
  enum sign *signs = TEST_ZEROS (enum sign, N);
  for (int i = 0; i < N; i += 3)
    flags[i] = true;
  truths (N, flags, signs, e, true);
  TEST_PRINT (flags, N), TEST_PRINT (signs, N);

  float *x = TEST_ARRAY (float, N, 0, 2.5);
  double *y = TEST_ARRAY (double, N, 0, 1);
  conversions (N, x, y, f, b);
  TEST_PRINT (x, N), TEST_PRINT (y, N), TEST_PRINT (f, N), TEST_PRINT (b, N);
  long_doubles (N, y, TEST_ARRAY (long double, N, -1, 1), 1 / 7.0L);
  TEST_PRINT (y, N);
}
