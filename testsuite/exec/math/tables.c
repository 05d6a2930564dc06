/* Calls of libm that have few different arguments.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <errno.h>
#include <math.h>

#include "test.h"

enum
{
  WIDTH = 203,
  HEIGHT = 77,
  COUNT = WIDTH * HEIGHT
};

/* { dg-report project cpu {plan~table for powf} {plan~table for cosf} } */
KERNEL float
project (int w, int h, const unsigned char *p, float rate, float gamma)
{
  float sum = 0;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      sum += cosf (rate * (float)x) * powf ((float)p[y * w + x] / 255, gamma);
  return sum;
}

/* The table has entries for the bytes up to zero, which the data may not.  */
/* { dg-report logarithms threads {plan~table for log} } */
KERNEL __attribute__ ((noipa)) void
logarithms (int n, double *y, const signed char *x)
{
  for (int i = 0; i < n; i++)
    y[i] = log (x[i]);
}

/* The test around the call does not hold for every entry.  */
/* { dg-report guarded threads {plan~table for exp} } */
KERNEL __attribute__ ((noipa)) void
guarded (int n, double *y, const unsigned char *x)
{
  for (int i = 0; i < n; i++)
    if (x[i] < 100)
      y[i] = exp (x[i] * 7);
}

int
main (void)
{
  unsigned char *pixels = TEST_ARRAY (unsigned char, COUNT, 0, 256);
  printf ("%a\n", project (WIDTH, HEIGHT, pixels, 0.03f, 2.2f));

  signed char *bytes = TEST_ARRAY (signed char, COUNT, 1, 128);
  double *y = TEST_ZEROS (double, COUNT);
  for (int round = 0; round < 2; round++)
    {
      errno = 0;
      logarithms (COUNT, y, bytes);
      printf ("errno: %d\n", errno);
      TEST_PRINT (y, COUNT);
      bytes[COUNT - 5] = 0;
    }

  errno = 0;
  guarded (COUNT, y, pixels);
  printf ("errno: %d\n", errno);
  TEST_PRINT (y, COUNT);
}
