/* Conversions and shifts that C leaves undefined, and that programs make.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "test.h"

#include <math.h>

#define CONVERT(name, to, from)                                               \
  KERNEL __attribute__ ((noipa)) void name (int n, to y[], const from x[])    \
  {                                                                           \
    for (int i = 0; i < n; i++)                                               \
      y[i] = (to)x[i];                                                        \
  }

CONVERT (float_to_8, uint8_t, float)
CONVERT (float_to_32, uint32_t, float)
CONVERT (float_to_64, uint64_t, float)
CONVERT (double_to_32, uint32_t, double)
CONVERT (double_to_64, uint64_t, double)

KERNEL __attribute__ ((noipa)) void
shift (int n, uint32_t *y, const uint32_t *counts)
{
  for (int i = 0; i < n; i++)
    y[i] = (y[i] << counts[i]) + (y[i] >> (32 - counts[i]));
}

int
main (void)
{
  enum
  {
    N = 1024
  };
  static const double odd[]
      = { NAN, INFINITY, 0x1p31, 0x1p32, 0x1p63, 0x1p64 };
  float *singles = TEST_ZEROS (float, N);
  double *doubles = TEST_ZEROS (double, N);
  for (int i = 0; i < N; i++)
    {
      doubles[i]
          = i < 12 ? odd[i / 2] : ldexp (test_uniform (1, 2), i / 2 % 70);
      doubles[i] *= i % 2 ? -1 : 1;
      singles[i] = (float)doubles[i];
    }

  uint8_t *bytes = TEST_ZEROS (uint8_t, N);
  uint32_t *words = TEST_ZEROS (uint32_t, N);
  uint64_t *longs = TEST_ZEROS (uint64_t, N);
  float_to_8 (N, bytes, singles);
  TEST_PRINT (bytes, N);
  float_to_32 (N, words, singles);
  TEST_PRINT (words, N);
  float_to_64 (N, longs, singles);
  TEST_PRINT (longs, N);
  double_to_32 (N, words, doubles);
  TEST_PRINT (words, N);
  double_to_64 (N, longs, doubles);
  TEST_PRINT (longs, N);
  shift (N, words, TEST_ARRAY (uint32_t, N, 0, 70));
  TEST_PRINT (words, N);
}
