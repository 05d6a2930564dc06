/* Counters and indices that wrap round.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stddef.h>

#include "test.h"

enum
{
  WIDTH = 203,
  HEIGHT = 61,
  WINDOW = 100,
  COUNT = WIDTH * HEIGHT
};

/* { dg-report shade threads vectors {plan~in rows} } */
KERNEL __attribute__ ((noipa)) int
shade (int n, int w, int x, float *out, const float *rows,
       const float *columns)
{
  int y = 0;
  for (int i = 0; i < n; i++)
    {
      out[i] = rows[y] * columns[x] + (float)(x - y) / (rows[y] + 2);
      if (++x == w)
        x = 0, y++;
    }
  return 1000 * y + x;
}

/* The pointer follows the wheel, and the last row is short.  */
/* { dg-report crop threads vectors {plan~in rows} } */
KERNEL __attribute__ ((noipa)) const float *
crop (size_t n, size_t w, size_t stride, float *out, const float *row)
{
  size_t x = 2;
  for (size_t i = 0; i < n; i++)
    {
      out[i] = row[x] * row[x - 1] / (row[x - 2] * row[x] + 3);
      if (x < w)
        x++;
      else
        x = 2, row += stride;
    }
  return row + x;
}

/* { dg-report echo calls.cpu==3 vectors {plan~in rows} } */
KERNEL __attribute__ ((noipa)) int
echo (int n, float *samples, float *ring, int size, int at)
{
  for (int i = 0; i < n; i++)
    {
      float old = ring[at];
      ring[at] = samples[i] + old * 0.7f;
      samples[i] = old / (1 + old * old);
      at = at + 1 >= size ? 0 : at + 1;
    }
  return at;
}

/* A window may start below zero, or wrap more than once.  */
/* { dg-report windows threads vectors {plan~in runs} } */
KERNEL __attribute__ ((noipa)) void
windows (int count, int size, float *out, const float *ring, const int *starts)
{
  for (int i = 0; i < count; i++)
    {
      int start = starts[i];
      for (int j = 0; j < WINDOW; j++)
        out[i * WINDOW + j] = 2 * ring[(start + j) % size];
    }
}

int
main (void)
{
  float *x = TEST_ARRAY (float, 2 * COUNT, 0, 1);
  float *y = TEST_ZEROS (float, COUNT), *ring = TEST_ZEROS (float, 2 * WIDTH);
  /* A wheel that starts past its limit never wraps.  */
  static const int starts[] = { WIDTH + 1, 0, WIDTH - 1, 77 };
  for (int i = 0; i < 4; i++)
    {
      printf ("%d\n", shade (COUNT - 100 * i, WIDTH, starts[i], y, x, x + 99));
      TEST_PRINT (y, COUNT);
      printf ("%d\n", echo (COUNT - i, y, ring, WIDTH, starts[i]));
      TEST_PRINT (y, COUNT);
    }
  for (size_t n = COUNT - 2 * (size_t)HEIGHT; n < COUNT; n += HEIGHT)
    {
      printf ("%td\n", crop (n, WIDTH - 1, WIDTH + 9, y, x) - x);
      TEST_PRINT (y, COUNT);
    }
  const int *firsts = TEST_ARRAY (int, HEIGHT, -50, 999);
  for (int size = 37; size < 999; size *= 5)
    {
      windows (HEIGHT, size, y, x + 999, firsts);
      TEST_PRINT (y, COUNT);
    }
}
