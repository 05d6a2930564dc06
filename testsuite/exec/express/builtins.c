/* memcpy, memmove, memset and the built-in functions on bits.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <string.h>

#include "test.h"

enum
{
  ROWS = 59,
  WIDTH = 43,
  N = ROWS * WIDTH
};

/* { dg-report copy_rows threads vectors } */
KERNEL void
copy_rows (int rows, size_t width, float *to, const float *from)
{
  for (int i = 0; i < rows; i++)
    memcpy (to + i * width, from + (rows - 1 - i) * width, width * sizeof *to);
}

/* { dg-report fill_rows threads vectors } */
KERNEL void
fill_rows (int rows, int width, int bytes, int *x)
{
  for (int i = 0; i < rows; i++)
    {
      memset (x + i * width, i, sizeof (int) * (width - 1));
      memset (x + i * width, 0xa5, bytes);
    }
}

/* { dg-report shift_rows threads } */
KERNEL void
shift_rows (int rows, int width, int (*x)[WIDTH])
{
  for (int i = 0; i < rows; i++)
    memmove (&x[i][i & 1], &x[i][~i & 1], (width - 1) * sizeof (int));
}

/* { dg-report reinterpreting threads vectors } */
KERNEL void
reinterpreting (int n, uint32_t *y, const float *x)
{
  for (int i = 0; i < n; i++)
    {
      uint32_t bits;
      memcpy (&bits, &x[i], sizeof bits);
      y[i] = bits >> 3;
    }
}

/* { dg-report counting_bits threads } */
KERNEL void
counting_bits (int n, uint64_t *y, const uint32_t *x)
{
  for (int i = 0; i < n; i++)
    {
      uint32_t v = x[i];
      uint64_t w = y[i];
      int counts = __builtin_popcount (v) + __builtin_clzll (w | 1)
                   + __builtin_ctz (v | 64) + __builtin_parityl (w)
                   + __builtin_ffs ((int)(v & 7)) + __builtin_clrsb ((int)v)
                   + abs ((short)v);
      y[i] = __builtin_bswap64 (w) + __builtin_bswap16 ((uint16_t)v)
             + (v << (i & 31) | v >> (-i & 31)) + (w >> 7 | w << 57) + counts;
    }
}

/* { dg-report overflowing threads } */
KERNEL void
overflowing (int n, uint64_t *y, const uint32_t *x)
{
  for (int i = 0; i < n; i++)
    {
      int product;
      int64_t wide;
      uint8_t difference;
      int lost = __builtin_mul_overflow (x[i] >> i % 32, x[i], &product)
                 + 2 * __builtin_mul_overflow (y[i] >> i % 64, y[i], &wide)
                 + 4 * __builtin_sub_overflow (i & 511, 100, &difference);
      if (__builtin_expect (lost != 7, 1))
        y[i] = (uint64_t)wide + product + difference + lost;
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, N, -1, 1), *y = TEST_ZEROS (float, N);
  copy_rows (ROWS, WIDTH, y, x);
  TEST_PRINT (y, N);
  int *numbers = TEST_ARRAY (int, N, 0, 1e9);
  shift_rows (ROWS, WIDTH, (int (*)[WIDTH])numbers);
  TEST_PRINT (numbers, N);
  fill_rows (ROWS, WIDTH, 13, numbers);
  TEST_PRINT (numbers, N);

  uint32_t *words = TEST_ZEROS (uint32_t, N);
  uint64_t *wide = TEST_ARRAY (uint64_t, N, 0, 1.8e19);
  reinterpreting (N, words, x);
  counting_bits (N, wide, words);
  TEST_PRINT (wide, N);
  overflowing (N, wide, words);
  TEST_PRINT (wide, N);
}
